#include "rows/kept_rows.h"

#include <arrow/array/array_base.h>
#include <arrow/array/builder_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

namespace footfall {

KeptRows::KeptRows(Schema schema, uint64_t memory)
    : schema_(std::move(schema)), spill_(memory), chunks_(schema_->num_fields()) {}

void KeptRows::add(const arrow::RecordBatch& batch) {
  for (int i = 0; i < schema_->num_fields(); ++i) {
    chunks_[i].push_back(spill_.keep(*batch.GetColumnByName(schema_->field(i)->name())->data()));
  }
  starts_.push_back(rows() + batch.num_rows());
}

Column KeptRows::pick(int column, std::span<const uint64_t> rows) const {
  const auto builder = value(arrow::MakeBuilder(schema_->field(column)->type()));
  ok(builder->Reserve(std::ssize(rows)));
  arrow::ArraySpan chunk;
  for (const uint64_t row : rows) {
    if (row == kNoRow) {
      ok(builder->AppendNull());
      continue;
    }
    const size_t batch = std::ranges::upper_bound(starts_, row) - starts_.begin() - 1;
    chunk.SetMembers(*chunks_[column][batch]);
    ok(builder->AppendArraySlice(chunk, static_cast<int64_t>(row - starts_[batch]), 1));
  }
  return value(builder->Finish());
}

}  // namespace footfall
