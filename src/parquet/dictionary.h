// Dictionary-encodes the first pages of a chunk, until it becomes plain that too many of its values are distinct.
// `Values` is Numbers or Texts.
#pragma once

#include <arrow/chunked_array.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

#include "parquet/chunk.h"
#include "parquet/packing.h"
#include "parquet/page_values.h"

namespace footfall {

template <typename Values>
class Dictionary {
 public:
  explicit Dictionary(int64_t chunk_values)
      : most_distinct_(static_cast<double>(chunk_values) / Values::kRepeatsThatPay) {}

  // Gives a range that holds the rows' values. Once the dictionary is given up, it writes and gives nothing.
  std::optional<typename Values::Range> write(const arrow::ChunkedArray& rows, ByteWriter& page) {
    if (!pays_ || rows.null_count() == rows.length()) return std::nullopt;
    codes_.resize(rows.length() - rows.null_count());
    coded_ = 0;
    lowest_ = kFree;
    for_each_run(rows, [&](const arrow::ArrayData& piece, int64_t from, int64_t count) {
      for (int64_t done = 0; done < count && pays_;) done += encode(piece, from + done, count - done);
    });
    if (!pays_ || !is_on_course()) {
      pays_ = false;
      return std::nullopt;
    }
    used_ = entries_.size();
    add_codes(codes_, static_cast<uint32_t>(used_ - 1), page);
    // Codes are given in order of first sight, so this is tight where it matters: for a sorted column.
    return entries_.range(lowest_, used_);
  }

  void finish(Chunk& chunk) {
    if (used_ == 0) return;
    entries_.truncate(used_);
    ByteWriter plain;
    entries_.write_plain(plain);
    chunk.dictionary = plain.view();
    chunk.dictionary_values = used_;
  }

 private:
  // Values are encoded in steps of this many, with room made before each and the course checked.
  static constexpr int64_t kStep = 1024;
  static constexpr uint32_t kFree = ~uint32_t{0};

  // Encodes at most to the end of the step, and says how many that was.
  [[gnu::flatten]] int64_t encode(const arrow::ArrayData& piece, int64_t from, int64_t count) {
    if (seen_ % kStep == 0) {
      pays_ = is_on_course();
      make_room(entries_.size() + kStep);
    }
    count = std::min(count, kStep - (seen_ % kStep));
    const std::span<uint32_t> slots(slots_);
    uint32_t* code = &codes_[coded_];
    uint32_t lowest = lowest_;
    Values::for_each_key(piece, from, count, [&](const auto& key) {
      size_t at = key.hash() & (slots.size() - 1);
      while (slots[at] != kFree && !key.is(entries_[slots[at]])) at = (at + 1) & (slots.size() - 1);
      if (slots[at] == kFree) [[unlikely]] {
        slots[at] = static_cast<uint32_t>(entries_.size());
        entries_.add(key.value);
      }
      lowest = std::min(lowest, *code++ = slots[at]);
    });
    lowest_ = lowest;
    coded_ += count;
    seen_ += count;
    return count;
  }

  // No more are distinct than would be by now among `most_distinct_` equally likely values, give or take chance.
  bool is_on_course() const {
    const auto seen = static_cast<double>(seen_);
    const double expected = -most_distinct_ * std::expm1(-seen / most_distinct_);
    return static_cast<double>(entries_.size()) <= expected + std::sqrt(seen - expected);
  }

  // A sparse table is quick: each collision is a mispredicted branch.
  [[gnu::noinline]] void make_room(size_t entries) {
    if (4 * entries <= slots_.size()) return;
    slots_.assign(std::bit_ceil(8 * entries), kFree);
    for (uint32_t code = 0; code < entries_.size(); ++code) {
      size_t at = typename Values::Key(entries_[code]).hash() & (slots_.size() - 1);
      while (slots_[at] != kFree) at = (at + 1) & (slots_.size() - 1);
      slots_[at] = code;
    }
  }

  Values entries_;
  // Open addressing over a power of two of slots, each free or a place in `entries_`.
  PoolVector<uint32_t> slots_;
  // The entries that written pages refer to.
  size_t used_ = 0;
  double most_distinct_;
  int64_t seen_ = 0;
  bool pays_ = true;

  // The page under way.
  PoolVector<uint32_t> codes_;
  int64_t coded_ = 0;
  uint32_t lowest_ = kFree;
};

}  // namespace footfall
