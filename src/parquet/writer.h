// Writes a zstd Parquet file that any tool can read, with statistics, page indexes and page checksums.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "rows/batch.h"

namespace footfall {

// Takes a file's bytes in order. It may throw.
using ByteSink = std::function<void(std::string_view)>;

struct ParquetLayout {
  // A row group ends at whichever comes first. The bytes are those of the batches in memory.
  int64_t group_rows = int64_t{1} << 18;
  int64_t group_bytes = int64_t{32} << 20;
};

// Row groups are encoded in the background, about one a thread. One thread at a time calls the writer, and `out` is
// called only inside those calls. A writer that is dropped unfinished writes no footer.
class ParquetWriter {
 public:
  ParquetWriter(ByteSink out, const Schema& schema, ParquetLayout layout = {});
  ParquetWriter(const ParquetWriter&) = delete;
  ParquetWriter& operator=(const ParquetWriter&) = delete;
  ~ParquetWriter();

  void append(const Batch& batch);
  void finish();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace footfall
