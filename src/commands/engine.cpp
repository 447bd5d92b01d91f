#include "commands/engine.h"

#include <arrow/type.h>

#include <algorithm>

#include "base/text.h"
#include "rows/small_table.h"
#include "table/append.h"

namespace footfall {
namespace {

Arguments complete(const Command& command, Arguments arguments) {
  for (const Parameter& parameter : command.parameters) {
    const auto given = arguments.find(parameter.name);
    const std::string shown = parameter.positional ? parameter.value : "--" + parameter.name;
    if (given == arguments.end()) {
      if (parameter.required && !arguments.contains(parameter.unless)) {
        throw UsageError("{} needs {}. For example: footfall {}", command.name, shown, command.examples.front());
      }
      if (!parameter.fallback.empty()) arguments[parameter.name] = {parameter.fallback};
    } else if (given->second.size() > 1 && !parameter.repeats && !parameter.is_flag()) {
      throw UsageError("{} is given {} times, and {} takes it once.", shown, given->second.size(), command.name);
    } else if (std::ranges::contains(given->second, "")) {
      throw UsageError("{} is empty. Give it a value or leave it out.", shown);
    }
  }
  return arguments;
}

void check_target(const Call& call, const Manifest& manifest) {
  check_table_name(call.text("into"));
  if (const Table* table = manifest.find_table(call.text("into")); table != nullptr && !call.has("replace")) {
    throw Error("The table {} exists. Add --replace to replace it, or give --into another name.", table->name);
  }
}

Rows store_result(const Rows& rows, const Call& call) {
  if (rows.schema->num_fields() == 0) throw UsageError("This gives no rows for --into to store.");
  Transaction transaction(call.store, call.job);
  check_target(call, transaction.manifest());
  Append append(
      transaction,
      {.label = call.text("into"), .schema = rows.schema, .roles = rows.roles, .sorted_by_id = rows.sorted_by_id},
      /*replace=*/true);
  rows.stream(append.sink());
  SmallTable stored(arrow::schema({text_field("table"), count_field("rows")}));
  stored.add({append.table().name, append.finish()});
  transaction.commit();
  return stored.rows();
}

}  // namespace

Rows Engine::run(const Command& command, Arguments arguments, Job& job) {
  const Call call{
      .arguments = complete(command, std::move(arguments)), .store = store_, .database = database_, .job = job};
  if (!call.has("into")) {
    if (call.has("replace") && !command.writes) throw UsageError("--replace goes with --into TABLE.");
    return command.run(call);
  }
  // Before any work is done, and again once no other writer can get in between.
  check_target(call, store_.snapshot()->manifest());
  return store_result(command.run(call), call);
}

Names Engine::sql_words() {
  Names words;
  const auto snapshot = store_.snapshot();
  for (const Table& table : snapshot->manifest().tables) {
    words.push_back(table.name);
    words.append_range(table.schema->field_names());
  }
  words.append_range(database_.keywords());
  return words;
}

}  // namespace footfall
