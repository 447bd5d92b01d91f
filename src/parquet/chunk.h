// One column of one row group, encoded and compressed: all that a file holds of it but the page headers and offsets,
// which wait until its place in the file is known.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace footfall {

// The numbers are those of the Parquet format.
enum class PageEncoding : uint8_t { kPlain = 0, kDelta = 5, kDeltaLength = 6, kDictionary = 8 };

// No value lies outside these, which are in Parquet's plain encoding.
struct Bounds {
  std::string min;
  std::string max;
};

struct ValueStatistics {
  static constexpr int64_t kUnknown = -1;

  // Nulls included.
  int64_t values = 0;
  int64_t nulls = 0;
  std::optional<Bounds> bounds;
};

struct PageBody {
  std::string compressed;
  size_t plain_size = 0;
};

struct EncodedPage {
  PageBody body;
  PageEncoding encoding = PageEncoding::kPlain;
  int64_t first_row = 0;
  ValueStatistics statistics;
};

struct Chunk {
  // Not compressed.
  std::optional<std::string> dictionary;
  size_t dictionary_values = 0;
  std::vector<EncodedPage> pages;
  ValueStatistics statistics;
};

}  // namespace footfall
