#include "parquet/texts.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "parquet/packing.h"

namespace footfall {
namespace {

constexpr size_t kLongestBound = 64;

bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

std::string_view shortened(std::string_view text, size_t length) {
  if (text.size() <= length) return text;
  while (length > 0 && continues_character(text[length])) --length;
  return text.substr(0, length);
}

// A text that sorts after all that begin with `start`: its last character that can be is raised by one.
std::optional<std::string> successor(std::string_view start) {
  for (; !start.empty(); start = shortened(start, start.size() - 1)) {
    if (start.back() == '\x7f' || start.back() == '\xbf') continue;
    std::string raised(start);
    ++raised.back();
    return raised;
  }
  return std::nullopt;
}

}  // namespace

void TextRange::add(std::string_view text) {
  text = text.substr(0, kLongestBound + 1);
  if (!min_ || text < *min_) min_ = text;
  if (text > max_) max_ = text;
}

void TextRange::add(const TextRange& other) {
  if (!other.min_) return;
  add(*other.min_);
  add(other.max_);
}

std::optional<Bounds> TextRange::bounds() const {
  const auto max = max_.size() > kLongestBound ? successor(shortened(max_, kLongestBound)) : max_;
  if (!min_ || !max) return std::nullopt;
  return Bounds{.min = std::string(shortened(*min_, kLongestBound)), .max = *max};
}

void Texts::truncate(size_t size) {
  starts_.resize(size + 1);
  chars_.truncate(starts_.back());
}

void Texts::add_chars(std::string_view chars) {
  if (chars_.size() + chars.size() > std::numeric_limits<int32_t>::max()) {
    throw Error("One page of a Parquet file cannot hold more than 2 GB of text.");
  }
  chars_.end_at(std::ranges::copy(chars, chars_.room_for(chars.size() + kKeyBytes)).out);
}

void Texts::add(std::string_view text) {
  add_chars(text);
  starts_.push_back(static_cast<uint32_t>(chars_.size()));
}

void Texts::add(const arrow::ArrayData& column, int64_t from, int64_t count) {
  const uint32_t* offsets = column.GetValues<uint32_t>(1) + from;
  const uint32_t shift = starts_.back() - offsets[0];
  add_chars({column.GetValues<char>(2, offsets[0]), offsets[count] - offsets[0]});
  starts_.append_range(std::span(offsets + 1, count));
  for (uint32_t& start : std::span(starts_).last(count)) start += shift;
}

TextRange Texts::range(size_t from, size_t to) const {
  TextRange range;
  if (from == to) return range;
  // The first eight bytes, read as one number, settle nearly every comparison.
  const auto key_of = [](std::string_view text) { return std::byteswap(Key(text).word(0)); };
  std::string_view min = (*this)[from];
  std::string_view max = min;
  uint64_t min_key = key_of(min);
  uint64_t max_key = min_key;
  for (size_t i = from; i < to; ++i) {
    const std::string_view text = (*this)[i];
    const uint64_t key = key_of(text);
    if (key < min_key || (key == min_key && text < min)) [[unlikely]] {
      min = text;
      min_key = key;
    } else if (key > max_key || (key == max_key && text > max)) [[unlikely]] {
      max = text;
      max_key = key;
    }
  }
  range.add(min);
  range.add(max);
  return range;
}

void Texts::write_plain(ByteWriter& out) const {
  for (size_t i = 0; i < size(); ++i) {
    const uint32_t length = starts_[i + 1] - starts_[i];
    out.add({reinterpret_cast<const char*>(&length), sizeof(length)});
    out.add((*this)[i]);
  }
}

PageEncoding Texts::write(ByteWriter& out) const {
  PoolVector<int32_t> lengths(size());
  for (size_t i = 0; i < lengths.size(); ++i) lengths[i] = static_cast<int32_t>(starts_[i + 1] - starts_[i]);
  add_deltas<int32_t>(lengths, out);
  out.add(chars_.view());
  return PageEncoding::kDeltaLength;
}

}  // namespace footfall
