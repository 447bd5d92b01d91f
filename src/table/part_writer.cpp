#include "table/part_writer.h"

#include <arrow/buffer.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace footfall {
namespace {

ParquetLayout layout_for(const PartShape& shape, uint64_t memory) {
  ParquetLayout layout;
  // SQL finds one id by the row groups' statistics, and then reads a whole group.
  if (shape.sorted_by_id) layout.group_rows = int64_t{1} << 14;
  layout.group_bytes = std::min(layout.group_bytes, static_cast<int64_t>(memory / 16 / thread_count()));
  return layout;
}

}  // namespace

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
  const uint64_t memory = transaction_.job().memory();
  if (!file_) {
    file_ = std::make_unique<NewFile>(transaction_.create(shape_.label, "parquet"));
    parquet_ = std::make_unique<ParquetWriter>([this](std::string_view bytes) { file_->append(bytes); }, shape_.schema,
                                               layout_for(shape_, memory));
  }
  parquet_->append(batch);
  if (events) trails_.add(std::move(events));
  rows_ += batch->num_rows();
  part_rows_ += batch->num_rows();
  if (part_rows_ >= most_rows_in_run(memory)) end_part();
}

void PartWriter::end_part() {
  Part part{.schema = shape_.schema, .rows = std::exchange(part_rows_, 0)};
  if (has_trails(shape_.roles)) {
    part.trails = transaction_.write(shape_.label, "trails", std::string_view(*trails_.finish()));
  }
  std::exchange(parquet_, {})->finish();
  part.data = std::exchange(file_, {})->finish();
  parts_.push_back(std::move(part));
}

std::vector<Part> PartWriter::finish() {
  if (file_) end_part();
  return std::move(parts_);
}

}  // namespace footfall
