// Compresses the pages of one chunk with zstd. Looking for repeats takes most of zstd's time and gains nothing on
// packed numbers or random ids, so a sample of the first page decides whether to look.
#pragma once

#include <optional>
#include <string_view>

#include "parquet/chunk.h"

namespace footfall {

class PageCompressor {
 public:
  PageBody compress(std::string_view page);

 private:
  std::optional<bool> has_repeats_;
};

}  // namespace footfall
