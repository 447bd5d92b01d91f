// What Bits, Numbers and Texts share. Each holds the values of a page or a dictionary, side by side and without nulls,
// gives their Range, and writes them in the encoding that suits its type.
#pragma once

#include <arrow/array/array_base.h>
#include <arrow/chunked_array.h>
#include <arrow/stl_allocator.h>
#include <arrow/util/bit_run_reader.h>

#include <cstdint>
#include <vector>

namespace footfall {

// malloc returns large blocks to the system at once, and faulting them in again for each chunk is slow.
template <typename T>
using PoolVector = std::vector<T, arrow::stl::allocator<T>>;

// Calls `visit(piece, from, count)` for each run of rows that are not null.
template <typename Visit>
void for_each_run(const arrow::ChunkedArray& rows, Visit visit) {
  for (const auto& piece : rows.chunks()) {
    if (piece->null_count() == piece->length()) continue;
    arrow::internal::VisitSetBitRunsVoid(piece->null_bitmap_data(), piece->offset(), piece->length(),
                                         [&](int64_t from, int64_t count) { visit(*piece->data(), from, count); });
  }
}

// A hash of two words in one multiplication, for tables that are never stored.
inline uint64_t mix(uint64_t a, uint64_t b) {
  const __uint128_t product = static_cast<__uint128_t>(a ^ 0x2d358dccaa6c78a5) * (b ^ 0x9e3779b97f4a7c15);
  return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
}

}  // namespace footfall
