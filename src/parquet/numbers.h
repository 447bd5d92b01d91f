// Page values of int32_t, int64_t or double.
#pragma once

#include <arrow/array/data.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>

#include "parquet/chunk.h"
#include "parquet/packing.h"
#include "parquet/page_values.h"

namespace footfall {

template <typename T>
class NumberRange {
 public:
  void add(std::span<const T> values) {
    NumberRange range = *this;
    for (const T value : values) {
      range.min_ = std::min(range.min_, value);
      range.max_ = std::max(range.max_, value);
      range.has_nan_ |= std::isnan(value);
    }
    *this = range;
  }
  void add(const NumberRange& other) {
    min_ = std::min(min_, other.min_);
    max_ = std::max(max_, other.max_);
    has_nan_ |= other.has_nan_;
  }

  // Engines disagree on where NaN sorts, so no bounds are safe for them all. Either zero stands for both.
  std::optional<Bounds> bounds() const {
    if (has_nan_ || min_ > max_) return std::nullopt;
    return Bounds{.min = plain(min_ == 0 ? -T{} : min_), .max = plain(max_ == 0 ? T{} : max_)};
  }

 private:
  using Limits = std::numeric_limits<T>;

  static std::string plain(T value) { return {reinterpret_cast<const char*>(&value), sizeof(T)}; }

  T min_ = Limits::has_infinity ? Limits::infinity() : Limits::max();
  T max_ = Limits::has_infinity ? -Limits::infinity() : Limits::min();
  bool has_nan_ = false;
};

template <typename T>
class Numbers {
 public:
  using Range = NumberRange<T>;

  // Packed integers are small anyway, so a dictionary is worth its time only if they come up often.
  static constexpr int kRepeatsThatPay = std::is_integral_v<T> ? 8 : 2;

  // Numbers are the same if their bits are, which keeps NaN and -0.0.
  struct Key {
    T value;

    uint64_t bits() const { return std::bit_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(value); }
    uint64_t hash() const { return mix(bits(), 0); }
    bool is(T entry) const { return bits() == Key(entry).bits(); }
  };

  template <typename Visit>
  static void for_each_key(const arrow::ArrayData& column, int64_t from, int64_t count, Visit visit) {
    for (const T value : std::span(column.GetValues<T>(1) + from, count)) visit(Key(value));
  }

  size_t size() const { return values_.size(); }
  T operator[](size_t i) const { return values_[i]; }
  void truncate(size_t size) { values_.resize(size); }

  void add(T value) { values_.push_back(value); }
  void add(const arrow::ArrayData& column, int64_t from, int64_t count) {
    values_.append_range(std::span(column.GetValues<T>(1) + from, count));
  }

  Range range(size_t from, size_t to) const {
    Range range;
    range.add(std::span(values_).subspan(from, to - from));
    return range;
  }

  void write_plain(ByteWriter& out) const {
    out.add({reinterpret_cast<const char*>(values_.data()), values_.size() * sizeof(T)});
  }
  PageEncoding write(ByteWriter& out) const {
    if constexpr (std::is_integral_v<T>) {
      add_deltas<T>(values_, out);
      return PageEncoding::kDelta;
    } else {
      write_plain(out);
      return PageEncoding::kPlain;
    }
  }

 private:
  PoolVector<T> values_;
};

}  // namespace footfall
