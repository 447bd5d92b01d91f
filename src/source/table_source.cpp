#include "source/table_source.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "rows/roles.h"

namespace footfall {
namespace {

std::shared_ptr<const Trails> open_trails(const std::shared_ptr<const Snapshot>& snapshot,
                                          const std::vector<Part>& parts) {
  std::vector<std::string_view> bytes(parts.size());
  parallel_for(parts.size(), [&](size_t part) { bytes[part] = snapshot->read(parts[part].trails.value()); });
  std::vector<Trails::Run> runs;
  uint64_t first_row = 0;
  for (size_t part = 0; part < parts.size(); first_row += parts[part++].rows) {
    runs.push_back({.trails = TrailRun(bytes[part]), .first_row = first_row});
  }
  return std::make_shared<Trails>(std::move(runs), IdDictionary(snapshot));
}

}  // namespace

TableSource::TableSource(std::shared_ptr<const Snapshot> snapshot, const Table& table, const View& view,
                         Database& database, Job& job)
    : Source("The table " + table.name, *table.schema, table.roles, view, job),
      snapshot_(std::move(snapshot)),
      table_(table),
      selection_(live_selection(*snapshot_, table.parts)) {
  for (const std::string& condition : view.conditions) {
    std::vector<RowSet> matching = database.matching_rows(snapshot_, table, condition, job);
    for (size_t part = 0; part < matching.size(); ++part) {
      if (selection_[part]) matching[part] &= *selection_[part];
      selection_[part] = std::move(matching[part]);
    }
  }
}

Rows TableSource::rows(const Names& columns) {
  const Schema stored = select_fields(*table_.schema, columns);
  return with_roles(scan_parts(snapshot_, table_.parts, std::move(selection_), stored, job_), roles_.within(*stored));
}

Events TableSource::events(const Names& columns) {
  if (roles_ != table_.roles) return Source::events(columns);
  const std::vector<Part>& parts = table_.parts;

  KeptRows kept(select_fields(*schema_, columns), memory_share());
  if (!columns.empty()) {
    scan_parts(snapshot_, parts, Selection(parts.size()), kept.schema(), job_).stream([&](const Batch& batch) {
      return [&kept, batch] { kept.add(*batch); };
    });
  }

  uint64_t selected = 0;
  for (size_t part = 0; part < parts.size(); ++part) {
    selected += selection_[part] ? selection_[part]->count() : parts[part].rows;
  }
  const auto trails = snapshot_->remembered("trails of " + table_.name, [&] { return open_trails(snapshot_, parts); });
  return {.trails = std::static_pointer_cast<const Trails>(trails),
          .selection = std::move(selection_),
          .owners = {snapshot_},
          .columns = std::move(kept),
          .rows = selected};
}

}  // namespace footfall
