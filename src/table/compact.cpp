#include "table/compact.h"

#include <algorithm>

#include "read/reject_log.h"
#include "table/part_writer.h"
#include "table/scan.h"

namespace footfall {
namespace {

// A table's rows or its rejects: which parts of a state hold them, and which numbers of a source point into those.
struct PartList {
  std::vector<Part> TableState::* parts;
  std::optional<uint64_t> SourcePosition::* unfinished;
};

// Only neighbours of one age may be joined.
enum class Age : uint8_t {
  kBeforeLastLoad,
  kLastLoad,
  // The last load replaced some of its rows, which `undo` would bring back.
  kSpared
};

Age age_of(const Table& table, const PartList& list, size_t place) {
  if (!table.before_last_load) return Age::kLastLoad;
  const Part& part = (table.*list.parts)[place];
  const std::vector<Part>& earlier = (*table.before_last_load).*list.parts;
  if (place >= earlier.size() || earlier[place].data != part.data) return Age::kLastLoad;
  return earlier[place].deleted == part.deleted ? Age::kBeforeLastLoad : Age::kSpared;
}

// The number that a row has once the deleted rows of parts [begin, end) are gone. Nothing if it is one of them.
std::optional<uint64_t> renumber(uint64_t row, const Snapshot& snapshot, const std::vector<Part>& parts, size_t begin,
                                 size_t end) {
  uint64_t within = row;
  for (size_t place = 0; place < end; within -= parts[place++].rows) {
    const Part& part = parts[place];
    if (within < part.rows) {
      if (place < begin) break;
      const RowSet deleted = snapshot.deleted_rows(part);
      return deleted.contains(within) ? std::nullopt : std::optional(row - deleted.count_before(within));
    }
    if (place >= begin) row -= part.deleted;
  }
  return row;
}

void replace_parts(TableState& state, const PartList& list, size_t begin, size_t end, const std::vector<Part>& with,
                   const Snapshot& snapshot) {
  std::vector<Part>& parts = state.*list.parts;
  for (SourcePosition& source : state.sources) {
    if (auto& row = source.*list.unfinished) row = renumber(*row, snapshot, parts, begin, end);
  }
  const auto at = [&](size_t place) { return parts.begin() + static_cast<ptrdiff_t>(place); };
  parts.insert_range(parts.erase(at(begin), at(end)), with);
}

PartShape shape_of(const TableState& state, const std::string& name, const PartList& list) {
  if (list.parts == &TableState::rejects) return {.label = name + "-rejects", .schema = rejects_schema()};
  return {.label = name, .schema = state.schema, .roles = state.roles, .sorted_by_id = state.sorted_by_id};
}

bool compact_list(Transaction& transaction, IdDictionary& ids, Table& table, const PartList& list) {
  const uint64_t most_rows = most_rows_in_run(transaction.job().memory());
  const std::vector<Part>& parts = table.*list.parts;
  bool changed = false;
  for (size_t begin = 0; begin < parts.size();) {
    const Age age = age_of(table, list, begin);
    size_t end = begin + 1;
    for (uint64_t rows = parts[begin].rows - parts[begin].deleted; end < parts.size(); ++end) {
      rows += parts[end].rows - parts[end].deleted;
      if (rows > most_rows || age_of(table, list, end) != age) break;
    }
    if (age == Age::kSpared || (end == begin + 1 && parts[begin].deleted == 0)) {
      begin = end;
      continue;
    }

    TableState* earlier = age == Age::kBeforeLastLoad && table.before_last_load ? &*table.before_last_load : nullptr;
    const PartShape shape = shape_of(earlier != nullptr ? *earlier : table, table.name, list);
    const std::vector old(std::from_range, std::span(parts).subspan(begin, end - begin));
    const auto& snapshot = transaction.base();
    PartWriter writer(transaction, ids, shape);
    scan_parts(snapshot, old, live_selection(*snapshot, old), shape.schema, transaction.job()).stream(writer.sink());
    const std::vector<Part> joined = writer.finish();
    replace_parts(table, list, begin, end, joined, *snapshot);
    if (earlier != nullptr) replace_parts(*earlier, list, begin, end, joined, *snapshot);
    begin += joined.size();
    changed = true;
  }
  return changed;
}

}  // namespace

bool compact_table(Transaction& transaction, Table& table) {
  IdDictionary ids(transaction);
  const bool rows = compact_list(transaction, ids, table, {&TableState::parts, &SourcePosition::unfinished_row});
  const bool rejects =
      compact_list(transaction, ids, table, {&TableState::rejects, &SourcePosition::unfinished_reject});
  ids.save();
  return rows || rejects;
}

}  // namespace footfall
