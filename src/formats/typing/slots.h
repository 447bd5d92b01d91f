// The buffers of columns whose rows come in order but with gaps, and whose number is not known beforehand.
#pragma once

#include <algorithm>
#include <cstring>
#include <limits>

#include "rows/builders.h"

namespace footfall {

// An array that grows to any place that is written, and is zero where it was not.
template <typename T>
class Slots {
 public:
  T* up_to(size_t count) {
    const size_t had = bytes_.size();
    if (count * sizeof(T) >= had) [[unlikely]] {
      constexpr size_t kFirstBytes = 4096;
      bytes_.resize(std::max({(count + 1) * sizeof(T), 2 * had, kFirstBytes}));
      std::memset(bytes_.data() + had, 0, bytes_.size() - had);
    }
    return bytes_.data<T>();
  }
  T& operator[](size_t place) { return up_to(place + 1)[place]; }
  std::shared_ptr<arrow::Buffer> finish(size_t count) {
    up_to(count);
    return bytes_.finish(count * sizeof(T));
  }

 private:
  Bytes bytes_;
};

class Bits {
 public:
  void set(size_t place, bool bit) {
    uint8_t& byte = bytes_[place / 8];
    byte = (byte & ~(1U << (place % 8))) | (static_cast<unsigned>(bit) << (place % 8));
  }
  void set_all(size_t first, size_t count) {
    for (; count > 0 && first % 8 != 0; --count) set(first++, true);
    std::memset(bytes_.up_to((first + count) / 8) + (first / 8), 0xff, count / 8);
    for (size_t place = first + (count / 8 * 8); place < first + count; ++place) set(place, true);
  }
  std::shared_ptr<arrow::Buffer> finish(size_t count) { return bytes_.finish((count / 8) + 1); }

 private:
  Slots<uint8_t> bytes_;
};

// Where each row's text or list ends.
class Ends {
 public:
  // Returns where the row starts. Rows that were passed over are empty, and later ones are forgotten.
  size_t open(size_t row) {
    int32_t* ends = ends_.up_to(row + 2);
    for (; rows_ < row; ++rows_) ends[rows_ + 1] = ends[rows_];
    rows_ = row;
    return ends[row];
  }
  // Of the row that is open, which opens the next.
  void close(size_t end) {
    if (end > std::numeric_limits<int32_t>::max()) throw Error("One column of one batch of rows holds more than 2 GB.");
    ends_[++rows_] = static_cast<int32_t>(end);
  }
  std::shared_ptr<arrow::Buffer> finish() { return ends_.finish(rows_ + 1); }

 private:
  Slots<int32_t> ends_;
  size_t rows_ = 0;
};

}  // namespace footfall
