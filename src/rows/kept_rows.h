// Rows that are kept so that they can be picked by number. Add them on one thread at a time; then any may pick.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "rows/spill.h"

namespace footfall {

class KeptRows {
 public:
  // Picks a null.
  static constexpr uint64_t kNoRow = ~uint64_t{0};

  // Past `memory` bytes the rows go to a scratch file.
  KeptRows(Schema schema, uint64_t memory);

  const Schema& schema() const { return schema_; }
  uint64_t rows() const { return starts_.back(); }

  // Keeps the schema's columns of the batch.
  void add(const arrow::RecordBatch& batch);
  Column pick(int column, std::span<const uint64_t> rows) const;

 private:
  Schema schema_;
  Spill spill_;
  // By column, then by batch.
  std::vector<std::vector<std::shared_ptr<arrow::ArrayData>>> chunks_;
  std::vector<uint64_t> starts_{0};
};

}  // namespace footfall
