#include <arrow/type.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "commands/registry.h"
#include "commands/sources.h"
#include "formats/typing/precedents.h"
#include "rows/small_table.h"
#include "table/append.h"
#include "table/keys.h"

namespace footfall {
namespace {

// The options that a table keeps for its later loads.
Names remembered_options() {
  Names names{std::string(kRecipeText), "columns"};
  for (const Parameter& parameter : source_options()) {
    if (parameter.name != "strict" && parameter.name != "force" && parameter.name != "files-from")
      names.push_back(parameter.name);
  }
  return names;
}

void recall_options(Call& call, const Table& table) {
  const auto given = call.arguments;
  std::string recalled;
  for (const auto& [name, value] : table.options) {
    if (const std::string option(option_behind_precedent(name)); !option.empty()) {
      if (!given.contains(option)) call.arguments[name] = {value};
      continue;
    }
    const bool is_given = !call.arguments.try_emplace(name, Names{value}).second;
    if (name == kRecipeText && call.text(name) == value) call.arguments[std::string(kRecipeRecalled)] = {"true"};
    if (is_given || name == kRecipeText) continue;
    recalled += value == "true" ? fmt::format(" --{}", name) : fmt::format(" --{} '{}'", name, excerpt(value));
  }
  if (!recalled.empty()) call.job.say(fmt::format("Loading as before, with{}.", recalled));
}

// Those that were not recalled have given way to an option.
void update_precedents(const Call& call, const FileSet& files, Table& table) {
  std::erase_if(table.options, [&](const auto& entry) {
    return !option_behind_precedent(entry.first).empty() && !call.has(entry.first);
  });
  if (!files.plan) return;
  for (const ColumnPlan& column : files.plan->columns()) record_precedents(column, table.options);
}

// Whether the table's earlier loads left out rows or columns that this one asks for.
bool asks_for_more(const Call& call, const Table& table) {
  return std::ranges::any_of(std::array{"where", "columns"}, [&](const char* name) {
    const auto earlier = table.options.find(name);
    return earlier != table.options.end() && earlier->second != call.text(name);
  });
}

void check_key(const Call& call, const Table& table) {
  const auto earlier = table.options.find("key");
  if (same_name(earlier == table.options.end() ? "" : earlier->second, call.text("key"))) return;
  throw UsageError("The table {} was not made with --key {}. Start it again with --replace, or load another table.",
                   table.name, excerpt(call.text("key")));
}

Names stored_columns(const Call& call, const FileSource& source) {
  if (!call.has("columns")) return source.schema()->field_names();
  Names chosen;
  for (const std::string& role : {source.roles().id, source.roles().time, source.key()}) {
    if (!role.empty()) chosen = with_names(chosen, {role});
  }
  Names listed;
  const std::string list = call.text("columns");
  for (const std::string_view name : split(list, ',')) listed.emplace_back(trim(name));
  // The id, the time and the key are always kept, and go first unless the list places them.
  std::erase_if(chosen, [&](const auto& role) { return with_names(listed, {role}).size() == listed.size(); });
  return with_names(chosen, listed);
}

Rows summary(const std::string& table, uint64_t rows, const ReadCounts& counts) {
  SmallTable loaded(
      arrow::schema({text_field("table"), count_field("rows"), count_field("rejected"), count_field("files")}));
  loaded.add({table, rows, counts.rejected + counts.dropped, counts.files});
  return loaded.rows();
}

Rows store_files(const Call& call, const FileSet& files, Transaction& transaction) {
  const std::string name = call.text("table");
  const bool replace = call.has("replace");
  const Table* existing = replace ? nullptr : transaction.base()->manifest().find_table(name);
  const auto source = open_files(call, files);
  const Names columns = stored_columns(call, *source);
  Append append(transaction,
                {.label = name, .schema = select_fields(*source->schema(), columns), .roles = source->roles()},
                replace);
  for (const std::string& option : remembered_options()) {
    if (call.has(option)) append.table().options[option] = call.text(option);
  }
  append.ledger().wants_late_columns = !call.has("columns");
  const bool has_new_options = existing != nullptr && existing->options != append.table().options;
  update_precedents(call, files, append.table());
  const ReadCounts counts = source->read(columns, append.sink(), &append.ledger());
  if (counts.repeats > 0 && existing != nullptr && asks_for_more(call, *existing)) {
    throw Error(
        "The table {} has these files already, but with another --where or --columns. Add --force to read them "
        "again with these, whether or not it has the rows, or --replace to start it again.",
        existing->name);
  }
  const size_t parts_before = append.table().parts.size();
  const uint64_t rows = append.finish();
  const uint64_t superseded =
      source->key().empty() ? 0 : replace_by_key(transaction, append.table(), parts_before, source->key());
  // Nothing in a keyed table is skipped, so there is no need to know the files again.
  if (!source->key().empty()) append.table().sources.clear();
  // A load that found nothing new is not one that `undo` should take back.
  if (counts.files > 0 || existing == nullptr) transaction.commit();

  if (has_new_options && counts.files > 0) {
    call.job.say(fmt::format("Later loads of {} will use this load's options too, until --replace.", existing->name));
  }
  if (superseded > 0)
    call.job.say(fmt::format("Replaced {} by later ones with the same key.", count_of(superseded, "row")));
  if (const size_t replaced = append.ledger().replaced_rows.size(); replaced > 0) {
    call.job.say(fmt::format("Replaced {} that had been loaded unfinished.", count_of(replaced, "last line")));
  }
  if (counts.rejected > 0) {
    call.job.say(fmt::format("Rejected {}. 'footfall rejects {}' lists them.{}", count_of(counts.rejected, "line"),
                             append.table().name, counts.first_reasons));
  }
  return summary(append.table().name, rows, counts);
}

// Whether columns that were guessed wrongly could have caused the failure.
bool may_be_for_guess(const Error& failure, const Call& call, const FileSet& files) {
  if (!files.is_guess() || call.job.cancelled()) return false;
  if (dynamic_cast<const Misfit*>(&failure) != nullptr || call.has("where") || call.has("recipe")) return true;
  return dynamic_cast<const UsageError*>(&failure) != nullptr && files.may_lack_columns();
}

Rows load(const Call& given) {
  check_table_name(given.text("table"));
  const bool replace = given.has("replace");
  Transaction transaction(given.store, given.job);
  const Manifest& before = transaction.base()->manifest();
  Call call = with_recipe(given);
  const Table* existing = replace ? nullptr : before.find_table(given.text("table"));
  if (existing != nullptr) {
    recall_options(call, *existing);
    check_key(call, *existing);
  }

  FileSet files = find_files(call, call.texts("files"), /*skip_repeats=*/!replace,
                             existing != nullptr && !is_blank(*existing) ? existing->schema : nullptr);
  if (existing != nullptr && files.files[0].start.empty()) return summary(existing->name, 0, {});
  // The starts of most files show their types, and then they are read only once.
  try {
    return store_files(call, files, transaction);
  } catch (const Error& failure) {
    if (!may_be_for_guess(failure, call, files)) throw;
  }
  transaction.manifest() = before;
  files.survey_all(call.job);
  return store_files(call, files, transaction);
}

}  // namespace

Command load_command() {
  return {
      .name = "load",
      .summary = "Add files to a table",
      .details =
          "Formats and compression are known by content. A load is all or nothing, and safe to repeat: what the table "
          "already has is skipped, also after log rotation has renamed or compressed it, and a file that has grown "
          "adds only its new lines. A line that can't be read goes to the table's rejects; if more than half can't, "
          "the load fails. A table remembers its load options.",
      .examples = {"load hits access.log", "load pages access.log --humans --columns path,referrer_host"},
      .parameters =
          Parameters{table_parameter("The table, which is made if there is none."),
                     {.name = "files",
                      .value = "FILE",
                      .help = "Files, folders, archives, or - for standard input.",
                      .positional = true,
                      .required = true,
                      .repeats = true,
                      .unless = "files-from"},
                     {.name = "replace", .help = "Start the table again, with these files and options alone."},
                     {.name = "columns",
                      .value = "COL,...",
                      .help = "Keep only these columns, the id, the time and the key."}} +
          source_options(),
      .writes = true,
      .run = load};
}

}  // namespace footfall
