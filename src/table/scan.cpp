#include "table/scan.h"

#include <arrow/array/array_primitive.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>

#include "base/arrays.h"
#include "parquet/reader.h"

namespace footfall {
namespace {

void scan(const Snapshot& snapshot, const std::vector<Part>& parts, const Selection& selection, const Schema& wanted,
          const Sink& sink, Job& job) {
  size_t part = 0;
  std::shared_ptr<const ParquetReader> reader;
  int group = 0;
  int64_t first_row = 0;
  run_in_order([&]() -> Piece {
    job.stop_if_cancelled();
    while (!reader || group == reader->groups()) {
      if (reader) ++part;
      if (part == parts.size()) return {};
      job.progress("Reading", part, parts.size());
      reader = std::make_shared<ParquetReader>(snapshot.read(parts[part].data), snapshot.path(parts[part].data));
      group = 0;
      first_row = 0;
    }
    const int64_t count = reader->rows_in(group);
    const std::optional<RowSet>& selected = selection[part];
    const Column keep = selected ? as_column(*selected, first_row, count) : nullptr;
    first_row += count;
    return [&, keep, reader, number = group++]() -> InOrder {
      if (keep && dynamic_cast<const arrow::BooleanArray&>(*keep).true_count() == 0) return {};
      const Batch batch = reader->read(number, wanted);
      return sink(keep ? filter(batch, keep) : batch);
    };
  });
}

}  // namespace

Column as_column(const RowSet& set, int64_t first, int64_t count) {
  const auto bits = std::make_shared<arrow::Buffer>(bytes_of(set.words()));
  return std::make_shared<arrow::BooleanArray>(count, bits, nullptr, 0, first);
}

Selection live_selection(const Snapshot& snapshot, const std::vector<Part>& parts) {
  Selection selection;
  for (const Part& part : parts) {
    selection.push_back(part.mask ? std::optional(~snapshot.deleted_rows(part)) : std::nullopt);
  }
  return selection;
}

Rows scan_parts(std::shared_ptr<const Snapshot> snapshot, std::vector<Part> parts, Selection selection, Schema wanted,
                Job& job) {
  Rows rows{.schema = wanted};
  rows.stream = [pinned = std::move(snapshot), all = std::move(parts), selected = std::move(selection),
                 schema = std::move(wanted),
                 &job](const Sink& sink) { scan(*pinned, all, selected, schema, sink, job); };
  return rows;
}

}  // namespace footfall
