#include "rows/rows.h"

#include <arrow/record_batch.h>

namespace footfall {

Roles Roles::within(const arrow::Schema& schema) const {
  const auto kept = [&](const std::string& name) { return find_column(schema, name) ? name : std::string(); };
  return {.id = kept(id), .time = kept(time)};
}

Rows rows_of(const Batch& batch) {
  return {.schema = batch->schema(), .stream = [batch](const Sink& sink) {
            if (const InOrder last_step = sink(batch)) last_step();
          }};
}

Rows transform(Rows rows, Schema schema, std::function<Batch(const Batch&)> change) {
  rows.schema = std::move(schema);
  rows.roles = rows.roles.within(*rows.schema);
  rows.stream = [stream = std::move(rows.stream), changed = std::move(change)](const Sink& sink) {
    stream([&](const Batch& batch) { return sink(changed(batch)); });
  };
  return rows;
}

std::vector<Batch> collect(const Rows& rows) {
  std::vector<Batch> batches;
  rows.stream([&](const Batch& batch) { return [&batches, batch] { batches.push_back(batch); }; });
  return batches;
}

Batch collect_one(const Rows& rows) {
  const std::vector<Batch> batches = collect(rows);
  if (batches.size() == 1) return batches[0];
  return value(batches.empty() ? arrow::RecordBatch::MakeEmpty(rows.schema) : arrow::ConcatenateRecordBatches(batches));
}

}  // namespace footfall
