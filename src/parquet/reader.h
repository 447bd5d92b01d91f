// Reads a Parquet file a row group at a time, checking page checksums. Any number of threads may read at once.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "rows/batch.h"

namespace footfall {

class ParquetReader {
 public:
  // `bytes` must outlive the reader, but not the batches. `name` is for error messages.
  ParquetReader(std::string_view bytes, std::string name);
  ParquetReader(const ParquetReader&) = delete;
  ParquetReader& operator=(const ParquetReader&) = delete;
  ~ParquetReader();

  const Schema& schema() const;
  int groups() const;
  int64_t rows_in(int group) const;
  // The group's rows, conformed to `wanted`. Other columns are not decoded.
  Batch read(int group, const Schema& wanted) const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace footfall
