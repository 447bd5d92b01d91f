// Sorts rows into a TrailRun in two steps: each batch is split by partition while it is in the cache, and at the end
// each partition is sorted by itself.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "base/time.h"
#include "index/id_order.h"
#include "rows/builders.h"
#include "rows/rows.h"

namespace footfall {

// How many rows a run may have for its building to fit in a job's memory.
uint64_t most_rows_in_run(uint64_t memory);

// One batch's events, by partition. Any thread may make one.
class BatchEvents {
 public:
  BatchEvents(const arrow::RecordBatch& batch, const Roles& roles, IdDictionary& dictionary);

 private:
  friend class TrailBuilder;

  Bytes events_;
  std::array<uint32_t, kPartitions + 1> starts_{};
  uint32_t rows_;
  IdCode lowest_ = kNobody;
  IdCode highest_ = 0;
  Micros earliest_ = std::numeric_limits<Micros>::max();
  Micros latest_ = std::numeric_limits<Micros>::min();
  // Divides every time.
  Micros unit_ = kSecond;
};

// The two halves of a TrailRun's bytes.
struct TrailBytes {
  std::shared_ptr<arrow::Buffer> events;
  std::shared_ptr<arrow::Buffer> directory;
};

class TrailBuilder {
 public:
  // In the order of the rows.
  void add(std::shared_ptr<const BatchEvents> batch);
  uint64_t rows() const { return rows_; }

  // Both work on all threads, and leave the builder empty.
  TrailBytes finish(bool with_rows);
  StoredFile store(Transaction& transaction, std::string_view label);

 private:
  std::vector<std::shared_ptr<const BatchEvents>> batches_;
  uint64_t rows_ = 0;
};

}  // namespace footfall
