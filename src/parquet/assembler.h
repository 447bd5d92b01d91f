// Lays encoded chunks out as a Parquet file: page headers, checksums, page indexes and the footer.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "parquet/chunk.h"
#include "parquet/writer.h"

namespace footfall {

class FileAssembler {
 public:
  FileAssembler(ByteSink out, const Schema& schema);
  FileAssembler(const FileAssembler&) = delete;
  FileAssembler& operator=(const FileAssembler&) = delete;
  ~FileAssembler();

  // `fields` has, for each field of the schema, a chunk for each of its leaves.
  void add_group(int64_t rows, std::span<const std::vector<Chunk>> fields);
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace footfall
