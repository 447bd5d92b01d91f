// A text taken as words, with zeros past its end, so that it is hashed and compared without a loop or a branch.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/hash.h"
#include "parquet/page_values.h"

namespace footfall {

// A key reads this many bytes from the start of any text, however short.
constexpr size_t kKeyBytes = 32;

// `kIsTiny` promises a text of at most one word. That saves work, and changes no result.
template <bool kIsTiny = false>
struct TextKey {
  std::string_view value;

  uint64_t word(size_t i) const { return load(value.begin(), i) & mask(i); }

  uint64_t hash() const {
    if (is_long()) return hash_text(value);
    return mix(word(0), word(1) + value.size()) + (3 * mix(word(2), word(3)));
  }

  bool is(std::string_view entry) const {
    if (is_long()) return value == entry;
    const auto differences = [&](size_t i) { return (load(value.begin(), i) ^ load(entry.begin(), i)) & mask(i); };
    return (differences(0) | differences(1) | differences(2) | differences(3) | (value.size() ^ entry.size())) == 0;
  }

 private:
  bool is_long() const { return !kIsTiny && value.size() > kKeyBytes; }

  uint64_t mask(size_t i) const {
    static constexpr std::array<int64_t, 8> kOnesThenZeros{-1, -1, -1, -1};
    if (kIsTiny && i > 0) return 0;
    return load(
        reinterpret_cast<const char*>(kOnesThenZeros.data()) + kKeyBytes - (is_long() ? kKeyBytes : value.size()), i);
  }

  static uint64_t load(const char* bytes, size_t i) {
    uint64_t loaded = 0;
    std::memcpy(&loaded, bytes + (i * sizeof(loaded)), sizeof(loaded));
    return loaded;
  }
};

}  // namespace footfall
