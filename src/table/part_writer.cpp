#include "table/part_writer.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "rows/widen.h"

namespace footfall {
namespace {

ParquetLayout layout_for(const PartShape& shape, uint64_t memory) {
  ParquetLayout layout;
  // SQL finds one id by the row groups' statistics, and then reads a whole group.
  if (shape.sorted_by_id) layout.group_rows = int64_t{1} << 13;
  layout.group_bytes = std::min(layout.group_bytes, static_cast<int64_t>(memory / 16 / thread_count()));
  return layout;
}

}  // namespace

struct PartWriter::OpenPart {
  OpenPart(Transaction& transaction, const PartShape& shape)
      : file(transaction, shape.label, "parquet"),
        parquet([this](std::string_view bytes) { file.append(bytes); }, shape.schema,
                layout_for(shape, transaction.job().memory())) {}

  NewFile file;
  ParquetWriter parquet;
  TrailBuilder trails;
  uint64_t rows = 0;
};

PartWriter::PartWriter(Transaction& transaction, IdDictionary& ids, PartShape shape)
    : transaction_(transaction), ids_(ids), shape_(std::move(shape)) {}

Sink PartWriter::sink() {
  return [this](const Batch& batch) -> InOrder {
    transaction_.job().stop_if_cancelled();
    if (batch->num_rows() == 0) return {};
    const auto events = has_trails(shape_.roles) ? std::make_shared<BatchEvents>(*batch, shape_.roles, ids_) : nullptr;
    return [this, batch, events] { append(batch, events); };
  };
}

void PartWriter::append(const Batch& batch, std::shared_ptr<const BatchEvents> events) {
  if (!batch->schema()->Equals(*shape_.schema)) {
    const Schema wider = widen(*shape_.schema, *batch->schema(), "later rows");
    if (open_ && !wider->Equals(*shape_.schema)) end_part();
    shape_.schema = wider;
  }
  if (!open_) open_ = std::make_shared<OpenPart>(transaction_, shape_);
  open_->parquet.append(conform(batch, shape_.schema));
  if (events) open_->trails.add(std::move(events));
  rows_ += batch->num_rows();
  open_->rows += batch->num_rows();
  if (open_->rows >= most_rows_in_run(transaction_.job().memory())) end_part();
}

void PartWriter::end_part() {
  const auto ended = std::exchange(open_, {});
  if (indexing_) indexing_->wait();
  Part& part = parts_.emplace_back(Part{.schema = shape_.schema, .rows = ended->rows});
  if (has_trails(shape_.roles)) {
    indexing_.emplace([this, ended, &part] { part.trails = ended->trails.store(transaction_, shape_.label); });
  }
  ended->parquet.finish();
  part.data = ended->file.finish();
}

std::vector<Part> PartWriter::finish() {
  if (open_) end_part();
  if (indexing_) indexing_->wait();
  return std::move(parts_);
}

}  // namespace footfall
