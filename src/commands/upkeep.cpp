// The commands that take things out of a store or keep it in order.
#include <arrow/type.h>

#include "commands/registry.h"
#include "commands/sources.h"
#include "rows/small_table.h"
#include "table/check.h"
#include "table/compact.h"
#include "table/edit.h"

namespace footfall {
namespace {

uint64_t rows_in(const Manifest& manifest, std::string_view name) {
  const Table* table = manifest.find_table(name);
  return table != nullptr ? live_rows(table->parts) : 0;
}

// Commits `edit`, and reports the rows that it took out of the table.
template <typename Edit>
Rows edit_table(const Call& call, const Edit& edit) {
  // A slip in the name or in --store must not create a store.
  call.store.snapshot()->manifest().table(call.text("table"));
  Transaction transaction(call.store, call.job);
  const Table& table = transaction.base()->manifest().table(call.text("table"));
  const uint64_t removed = edit(transaction, table);
  transaction.commit();
  SmallTable result(arrow::schema({text_field("table"), count_field("rows")}));
  result.add({table.name, removed});
  return result.rows();
}

Rows undo(const Call& call) {
  return edit_table(call, [](Transaction& transaction, const Table& table) {
    undo_last_load(transaction.manifest(), table.name);
    return rows_in(transaction.manifest(), table.name);
  });
}

Rows delete_where(const Call& call) {
  return edit_table(call, [&](Transaction& transaction, const Table& table) {
    const auto rows = call.database.matching_rows(transaction.base(), table, call.text("where"), call.job);
    delete_rows(transaction, transaction.manifest().table(table.name), rows);
    return live_rows(table.parts) - rows_in(transaction.manifest(), table.name);
  });
}

Rows drop(const Call& call) {
  return edit_table(call, [](Transaction& transaction, const Table& table) {
    drop_table(transaction.manifest(), table.name);
    return live_rows(table.parts);
  });
}

Rows compact(const Call& call) {
  SmallTable result(
      arrow::schema({text_field("table"), count_field("rows"), count_field("parts_before"), count_field("parts")}));
  if (call.has("table")) call.store.snapshot()->manifest().table(call.text("table"));
  if (call.store.snapshot()->manifest().version == 0) return result.rows();
  Transaction transaction(call.store, call.job);
  const Table* only = call.has("table") ? &transaction.manifest().table(call.text("table")) : nullptr;
  bool changed = false;
  for (Table& table : transaction.manifest().tables) {
    if (only != nullptr && only != &table) continue;
    const size_t parts_before = table.parts.size();
    changed |= compact_table(transaction, table);
    result.add({table.name, live_rows(table.parts), parts_before, table.parts.size()});
  }
  if (changed) transaction.commit();
  return result.rows();
}

Rows check(const Call& call) {
  say_if_no_store(call);
  SmallTable result(arrow::schema({text_field("table"), count_field("files"), text_field("status")}));
  for (const TableHealth& health : check_store(call.store, call.job)) {
    result.add({health.table, health.files, health.rebuilt > 0 ? "repaired" : "ok"});
  }
  return result.rows();
}

}  // namespace

std::vector<Command> upkeep_commands() {
  return {
      {.name = "undo",
       .summary = "Take back a table's last load",
       .details = "The table's rows, columns and rejects are as they were, and the load's files count as new again. "
                  "Rows deleted since stay deleted, but a table that the load replaced comes back whole. If the load "
                  "made the table, it goes. The result has the rows "
                  "that the table has now.",
       .examples = {"undo pages"},
       .parameters = {table_parameter("The table.")},
       .writes = true,
       .run = undo},
      {.name = "delete",
       .summary = "Delete rows",
       .details = "This can't be undone, and loading the same files again does not bring the rows back. Their bytes "
                  "stay on disk until 'compact'. The result has the rows deleted.",
       .examples = {"delete hits --where \"is_bot\""},
       .parameters = {table_parameter("The table."),
                      {.name = "where", .value = "CONDITION", .help = "The rows to delete, in SQL.", .required = true}},
       .writes = true,
       .run = delete_where},
      {.name = "drop",
       .summary = "Remove a table",
       .details = "This can't be undone. The result has the rows that the table had.",
       .examples = {"drop traffic"},
       .parameters = {table_parameter("The table.")},
       .writes = true,
       .run = drop},
      {.name = "compact",
       .summary = "Join small parts and free the space of deleted rows",
       .details = "No answer changes, readers are not disturbed, and the last load can still be undone.",
       .examples = {"compact"},
       .parameters = {{.name = "table", .value = "TABLE", .help = "By default, all of them.", .positional = true}},
       .writes = true,
       .run = compact},
      {.name = "check",
       .summary = "Verify the store, and rebuild damaged indexes",
       .details =
           "Every file is held to its checksum. If one is damaged and can't be rebuilt, this names it and fails.",
       .examples = {"check"},
       .writes = true,
       .run = check}};
}

}  // namespace footfall
