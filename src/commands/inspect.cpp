// The commands that show what a store holds.
#include <arrow/type.h>

#include <algorithm>

#include "base/text.h"
#include "commands/registry.h"
#include "commands/sources.h"
#include "read/reject_log.h"
#include "recipe/advice.h"
#include "rows/small_table.h"
#include "sql/describe.h"
#include "table/scan.h"

namespace footfall {
namespace {

Rows tables(const Call& call) {
  say_if_no_store(call);
  SmallTable list(
      arrow::schema({text_field("table"), count_field("rows"), count_field("columns"), text_field("id"),
                     text_field("time"), count_field("rejected"), count_field("parts"), count_field("bytes")}));
  const auto role = [](const std::string& name) { return name.empty() ? SmallTable::Cell() : name; };
  std::vector<Table> sorted = call.store.snapshot()->manifest().tables;
  std::ranges::sort(sorted, {}, [](const Table& table) { return lower_case(table.name); });
  for (const Table& table : sorted) {
    uint64_t bytes = 0;
    for (const StoredFile& file : table.files()) bytes += file.bytes;
    list.add({table.name, live_rows(table.parts), table.schema->fields().size(), role(table.roles.id),
              role(table.roles.time), live_rows(table.rejects), table.parts.size(), bytes});
  }
  return list.rows();
}

Rows describe(const Call& call) {
  const auto snapshot = call.store.snapshot();
  return describe_table(call.database, snapshot, snapshot->manifest().table(call.text("table")),
                        {.is_promising = may_be_convertible, .recipe_line = recipe_line}, call.job);
}

Rows rejects(const Call& call) {
  const auto snapshot = call.store.snapshot();
  const std::vector<Part>& parts = snapshot->manifest().table(call.text("table")).rejects;
  return scan_parts(snapshot, parts, live_selection(*snapshot, parts), rejects_schema(), call.job);
}

}  // namespace

std::vector<Command> inspect_commands() {
  return {
      {.name = "tables",
       .summary = "List the tables",
       .details = "Each with its rows, its id and time columns, its rejected lines and its size on disk.",
       .examples = {"tables"},
       .run = tables},
      {.name = "describe",
       .summary = "Show a table's columns",
       .details = "Each with its type, nulls, distinct values, range and commonest values. For text that looks like "
                  "money, a measure or a date, the last column has the line of a recipe that would convert it.",
       .examples = {"describe hits"},
       .parameters = {table_parameter("The table.")},
       .run = describe},
      {.name = "rejects",
       .summary = "List the lines that a table's loads could not read",
       .details = "Each with its file, line number, reason and text.",
       .examples = {"rejects hits"},
       .parameters = {table_parameter("The table.")},
       .run = rejects}};
}

}  // namespace footfall
