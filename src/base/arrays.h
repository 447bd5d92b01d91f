// Arrays of plain values as they lie in mapped files: one after another, little-endian, the widest type first.
#pragma once

#include <bit>
#include <span>
#include <string_view>

#include "base/error.h"

namespace footfall {

static_assert(std::endian::native == std::endian::little);

template <typename T>
std::string_view bytes_of(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

class ArrayReader {
 public:
  explicit ArrayReader(std::string_view bytes) : rest_(bytes) {}

  template <typename T>
  std::span<const T> take(size_t count) {
    if (count > rest_.size() / sizeof(T)) throw Error("An index ends early. Run 'footfall check'.");
    const std::span values(reinterpret_cast<const T*>(rest_.data()), count);
    rest_.remove_prefix(values.size_bytes());
    return values;
  }

 private:
  std::string_view rest_;
};

}  // namespace footfall
