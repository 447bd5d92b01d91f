// Holds buffers in memory up to a budget, and later ones in a nameless file under $TMPDIR that is mapped back in, so
// that their users see no difference. For one thread at a time. What it returns outlives it.
#pragma once

#include <cstdint>
#include <memory>

#include "rows/batch.h"

namespace footfall {

class Spill {
 public:
  explicit Spill(uint64_t budget) : budget_(budget) {}

  std::shared_ptr<arrow::Buffer> keep(const std::shared_ptr<arrow::Buffer>& buffer);
  std::shared_ptr<arrow::ArrayData> keep(const arrow::ArrayData& column);
  // Takes a kept buffer out of the process's memory until it is next read, if it lies in the file.
  static void rest(const arrow::Buffer& kept);

 private:
  class File;

  uint64_t budget_;
  std::shared_ptr<File> file_;
};

}  // namespace footfall
