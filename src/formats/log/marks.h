// The one pass over every byte of a log, with the widest vectors that the CPU has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "rows/builders.h"

namespace footfall {

// Where the quotes, backslashes, control characters (newlines among them) and non-ASCII bytes are.
struct Marks {
  // Of uint32_t, in order.
  Bytes positions;
  size_t newlines = 0;
};

// `block` is padded.
Marks find_marks(std::string_view block);

}  // namespace footfall
