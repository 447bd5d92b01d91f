// Page values of text.
#pragma once

#include <arrow/array/data.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "parquet/chunk.h"
#include "parquet/page_values.h"
#include "parquet/text_key.h"
#include "rows/byte_writer.h"

namespace footfall {

class TextRange {
 public:
  void add(std::string_view text);
  void add(const TextRange& other);

  // Long ones are shortened, to text that is still UTF-8.
  std::optional<Bounds> bounds() const;

 private:
  // Only as much of them is kept as bounds() needs.
  std::optional<std::string> min_;
  std::string max_;
};

class Texts {
 public:
  using Range = TextRange;

  using Key = TextKey<>;

  static constexpr int kRepeatsThatPay = 2;

  template <typename Visit>
  static void for_each_key(const arrow::ArrayData& column, int64_t from, int64_t count, Visit visit) {
    const uint32_t* offsets = column.GetValues<uint32_t>(1) + from;
    const char* chars = column.GetValues<char>(2, 0);
    const auto text_at = [=](int64_t i) { return std::string_view(chars + offsets[i], offsets[i + 1] - offsets[i]); };
    // Arrow's buffers are not padded, so the texts at the end of one are copied.
    const size_t readable = column.buffers[2] ? column.buffers[2]->size() : 0;
    int64_t padded = count;
    while (padded > 0 && offsets[padded - 1] + kKeyBytes > readable) --padded;

    int64_t i = 0;
    for (; i < padded && text_at(i).size() <= sizeof(uint64_t); ++i) visit(TextKey<true>(text_at(i)));
    for (; i < padded; ++i) visit(Key(text_at(i)));
    for (std::array<char, kKeyBytes> copy{}; i < count; ++i) {
      visit(Key({copy.data(), text_at(i).copy(copy.data(), copy.size())}));
    }
  }

  size_t size() const { return starts_.size() - 1; }
  std::string_view operator[](size_t i) const {
    return {chars_.view().data() + starts_[i], starts_[i + 1] - starts_[i]};
  }
  void truncate(size_t size);

  void add(std::string_view text);
  void add(const arrow::ArrayData& column, int64_t from, int64_t count);

  Range range(size_t from, size_t to) const;

  void write_plain(ByteWriter& out) const;
  PageEncoding write(ByteWriter& out) const;

 private:
  void add_chars(std::string_view chars);

  PoolVector<uint32_t> starts_{0};
  // With room for a key after the last.
  ByteWriter chars_;
};

}  // namespace footfall
