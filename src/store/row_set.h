// Some of a part's rows, by number. A part has few enough rows for plain bits; on disk they are a Roaring bitmap.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace footfall {

class RowSet {
 public:
  // None of `rows` rows.
  explicit RowSet(size_t rows = 0) : rows_(rows), words_((rows + 63) / 64) {}

  size_t rows() const { return rows_; }
  bool contains(size_t row) const { return ((words_[row / 64] >> (row % 64)) & 1) != 0; }
  void add(size_t row) { words_[row / 64] |= uint64_t{1} << (row % 64); }

  size_t count() const { return count_before(rows_); }
  size_t count_before(size_t row) const;
  // Those of `count` rows from `first` on, numbered from 0.
  RowSet slice(size_t first, size_t count) const;
  RowSet& operator|=(const RowSet& other);
  RowSet& operator&=(const RowSet& other);
  RowSet operator~() const;

  // Bit n of these is row n, as in an Arrow boolean column.
  std::span<const uint64_t> words() const { return words_; }

  std::string serialize() const;
  static RowSet deserialize(std::string_view bytes, size_t rows);

 private:
  size_t rows_;
  std::vector<uint64_t> words_;
};

// For each part, the rows that count, or nothing if all do.
using Selection = std::vector<std::optional<RowSet>>;

}  // namespace footfall
