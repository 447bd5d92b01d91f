#include "parquet/writer.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/byte_size.h>

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "parquet/arrow_encoder.h"
#include "parquet/assembler.h"
#include "parquet/flat_encoder.h"

namespace footfall {
namespace {

// A row group that is being encoded.
class Group {
 public:
  Group(const Schema& schema, std::vector<Batch> batches, int64_t rows)
      : rows_(rows), batches_(std::move(batches)), fields_(schema->num_fields()), task_([this, schema] {
          parallel_for(fields_.size(), [&](size_t field) { encode(*schema, static_cast<int>(field)); });
          batches_.clear();
        }) {}

  void write_to(FileAssembler& file) {
    task_.wait();
    file.add_group(rows_, fields_);
  }

 private:
  void encode(const arrow::Schema& schema, int field) {
    std::vector<Column> pieces;
    pieces.reserve(batches_.size());
    for (const Batch& batch : batches_) pieces.push_back(batch->column(field));
    if (auto chunk = encode_flat(*schema.field(field), pieces)) {
      fields_[field].push_back(std::move(*chunk));
    } else {
      fields_[field] = encode_with_arrow(schema.field(field), pieces);
    }
  }

  int64_t rows_;
  std::vector<Batch> batches_;
  std::vector<std::vector<Chunk>> fields_;
  BackgroundTask task_;
};

int64_t bytes_per_row(const arrow::RecordBatch& batch) {
  const int64_t bytes =
      arrow::util::ReferencedBufferSize(batch).ValueOrElse([&] { return arrow::util::TotalBufferSize(batch); });
  return (bytes / batch.num_rows()) + 1;
}

}  // namespace

class ParquetWriter::Impl {
 public:
  Impl(ByteSink out, const Schema& schema, ParquetLayout layout)
      : schema_(schema), layout_(layout), file_(std::move(out), schema) {}

  void append(const Batch& batch) {
    if (batch->num_rows() == 0) return;
    const Batch whole = conform(batch, schema_);
    const int64_t row_bytes = bytes_per_row(*whole);
    for (int64_t done = 0; done < whole->num_rows();) {
      const int64_t room =
          std::max<int64_t>(1, std::min(layout_.group_rows - rows_, (layout_.group_bytes - bytes_) / row_bytes));
      const int64_t rows = std::min(room, whole->num_rows() - done);
      batches_.push_back(rows == whole->num_rows() ? whole : whole->Slice(done, rows));
      done += rows;
      rows_ += rows;
      bytes_ += rows * row_bytes;
      if (rows == room) end_group();
    }
  }

  void finish() {
    if (rows_ > 0) end_group();
    write_until(0);
    file_.finish();
  }

 private:
  void end_group() {
    groups_.emplace_back(schema_, std::exchange(batches_, {}), std::exchange(rows_, 0));
    bytes_ = 0;
    write_until(thread_count());
  }

  void write_until(size_t groups_left) {
    for (; groups_.size() > groups_left; groups_.pop_front()) groups_.front().write_to(file_);
  }

  Schema schema_;
  ParquetLayout layout_;
  FileAssembler file_;
  std::deque<Group> groups_;

  // The group that is being filled.
  std::vector<Batch> batches_;
  int64_t rows_ = 0;
  int64_t bytes_ = 0;
};

ParquetWriter::ParquetWriter(ByteSink out, const Schema& schema, ParquetLayout layout)
    : impl_(std::make_unique<Impl>(std::move(out), schema, layout)) {}

ParquetWriter::~ParquetWriter() = default;

void ParquetWriter::append(const Batch& batch) { impl_->append(batch); }

void ParquetWriter::finish() { impl_->finish(); }

}  // namespace footfall
