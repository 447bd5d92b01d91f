#include "store/row_set.h"

#include <arrow/util/bitmap_ops.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <roaring/roaring.hh>

#include "base/error.h"

namespace footfall {

size_t RowSet::count_before(size_t row) const {
  size_t count = 0;
  for (size_t word = 0; word < row / 64; ++word) count += std::popcount(words_[word]);
  if (row % 64 != 0) count += std::popcount(words_[row / 64] << (64 - (row % 64)));
  return count;
}

RowSet RowSet::slice(size_t first, size_t count) const {
  RowSet some(count);
  arrow::internal::CopyBitmap(reinterpret_cast<const uint8_t*>(words_.data()), static_cast<int64_t>(first),
                              static_cast<int64_t>(count), reinterpret_cast<uint8_t*>(some.words_.data()), 0);
  return some;
}

RowSet& RowSet::operator|=(const RowSet& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or{});
  return *this;
}

RowSet& RowSet::operator&=(const RowSet& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_and{});
  return *this;
}

RowSet RowSet::operator~() const {
  RowSet rest(rows_);
  std::ranges::transform(words_, rest.words_.begin(), std::bit_not{});
  return rest;
}

std::string RowSet::serialize() const {
  roaring::Roaring bitmap;
  roaring::BulkContext context;
  for (uint32_t row = 0; row < rows_; ++row) {
    if (contains(row)) bitmap.addBulk(context, row);
  }
  bitmap.runOptimize();
  std::string bytes(bitmap.getSizeInBytes(), '\0');
  bitmap.write(bytes.data());
  return bytes;
}

RowSet RowSet::deserialize(std::string_view bytes, size_t rows) {
  const auto bitmap = roaring::Roaring::readSafe(bytes.data(), bytes.size());
  if (!roaring::api::roaring_bitmap_internal_validate(&bitmap.roaring, nullptr) ||
      (!bitmap.isEmpty() && bitmap.maximum() >= rows)) {
    throw Error("A mask of deleted rows does not fit its part. Run 'footfall check'.");
  }
  RowSet set(rows);
  for (const uint32_t row : bitmap) set.add(row);
  return set;
}

}  // namespace footfall
