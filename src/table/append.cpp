#include "table/append.h"

#include <arrow/type.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "read/reject_log.h"
#include "rows/widen.h"
#include "table/edit.h"

namespace footfall {
namespace {

void mask_listed_rows(Transaction& transaction, std::vector<Part>& parts, std::span<const uint64_t> rows) {
  if (rows.empty()) return;
  RowSet set(stored_rows(parts));
  for (const uint64_t row : rows) set.add(row);
  mask_rows(transaction, parts, set);
}

void check_role(const Table& table, std::string_view role, const std::string& stored, const std::string& loaded) {
  if (same_name(stored, loaded)) return;
  const auto shown = [](const std::string& name) { return name.empty() ? "none" : "'" + name + "'"; };
  throw UsageError(
      "The {} column of {} is {}, but these rows have {}. Load them into a table of their own, or start "
      "this one again with --replace.",
      role, table.name, shown(stored), shown(loaded));
}

Table& begin_load(Manifest& manifest, const PartShape& shape, bool replace) {
  check_table_name(shape.label);
  const TableState fresh{.schema = shape.schema, .roles = shape.roles, .sorted_by_id = shape.sorted_by_id};
  if (manifest.find_table(shape.label) == nullptr) return manifest.tables.emplace_back(fresh, shape.label, true);

  Table& table = manifest.table(shape.label);
  TableState& state = table;
  table.before_last_load = state;
  table.can_undo = true;
  if (replace || is_blank(table)) {
    state = fresh;
  } else {
    check_role(table, "id", state.roles.id, shape.roles.id);
    check_role(table, "time", state.roles.time, shape.roles.time);
    state.schema = widen(*state.schema, *shape.schema, "this load");
    state.sorted_by_id = false;
  }
  return table;
}

// They go by name, since the order in which threads came upon them does not repeat.
Schema with_late_columns(const arrow::Schema& foreseen, const arrow::Schema& written) {
  arrow::FieldVector fields = widen(foreseen, written, "this load")->fields();
  std::ranges::sort(fields.begin() + foreseen.num_fields(), fields.end(), {}, &arrow::Field::name);
  return arrow::schema(std::move(fields));
}

}  // namespace

bool is_blank(const Table& table) { return table.parts.empty() && table.rejects.empty() && table.sources.empty(); }

void check_table_name(std::string_view name) {
  constexpr size_t kLongest = 100;
  constexpr std::array<std::string_view, 5> kSegmentWords{"and", "key", "not", "or", "xor"};
  const auto allowed = [](unsigned char c) { return c >= 0x80 || c == '_' || std::isalnum(c) != 0; };
  if (name.empty() || name.size() > kLongest || is_digit(name[0]) || !std::ranges::all_of(name, allowed) ||
      !is_utf8(name)) {
    throw UsageError("'{}' can't name a table. Use up to {} letters, digits and underscores, and start with a letter.",
                     excerpt(name), kLongest);
  }
  if (std::ranges::contains(kSegmentWords, lower_case(name))) {
    throw UsageError("'{}' can't name a table: the word is reserved. Pick another name.", name);
  }
}

Append::Append(Transaction& transaction, const PartShape& shape, bool replace)
    : transaction_(transaction),
      table_(begin_load(transaction.manifest(), shape, replace)),
      ids_(transaction),
      rows_(transaction, ids_, shape),
      rejects_(transaction, ids_, {.label = shape.label + "-rejects", .schema = rejects_schema()}),
      ledger_{.sources = table_.sources,
              .rows_so_far = [this, before = stored_rows(table_.parts)] { return before + rows_.rows(); },
              .rejects_so_far = [this, before = stored_rows(table_.rejects)] { return before + rejects_.rows(); },
              .store_rejects = rejects_.sink()} {}

uint64_t Append::finish() {
  mask_listed_rows(transaction_, table_.parts, ledger_.replaced_rows);
  mask_listed_rows(transaction_, table_.rejects, ledger_.replaced_rejects);
  table_.parts.append_range(rows_.finish());
  table_.schema = with_late_columns(*table_.schema, *rows_.schema());
  table_.rejects.append_range(rejects_.finish());
  ids_.save();
  return rows_.rows();
}

}  // namespace footfall
