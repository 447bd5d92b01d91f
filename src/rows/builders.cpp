#include "rows/builders.h"

#include <arrow/array/data.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>

#include <algorithm>
#include <array>
#include <limits>

namespace footfall {
namespace {

size_t bytes_for_bits(size_t bits) { return (bits / 8) + 1; }

}  // namespace

Bytes::Bytes(size_t size) { resize(size); }

void Bytes::resize(size_t size) {
  if (!buffer_) buffer_ = value(arrow::AllocateResizableBuffer(0));
  ok(buffer_->Resize(static_cast<int64_t>(size), /*shrink_to_fit=*/false));
  data_ = buffer_->mutable_data();
  size_ = size;
}

std::shared_ptr<arrow::Buffer> Bytes::finish(size_t size) {
  if (!buffer_) resize(0);
  ok(buffer_->Resize(static_cast<int64_t>(size), /*shrink_to_fit=*/size < size_ / 2));
  return std::exchange(*this, {}).buffer_;
}

ColumnBuilder::ColumnBuilder(size_t most_rows) : valid_(bytes_for_bits(most_rows)) {
  std::memset(valid_.data(), 0xff, valid_.size());
}

Column ColumnBuilder::assemble(const Type& type, std::vector<std::shared_ptr<arrow::Buffer>> buffers) {
  buffers.insert(buffers.begin(), nulls_ == 0 ? nullptr : valid_.finish(bytes_for_bits(rows_)));
  return arrow::MakeArray(
      arrow::ArrayData::Make(type, static_cast<int64_t>(rows_), std::move(buffers), static_cast<int64_t>(nulls_)));
}

BoolBuilder::BoolBuilder(size_t most_rows) : ColumnBuilder(most_rows), bits_(bytes_for_bits(most_rows)) {
  std::memset(bits_.data(), 0, bits_.size());
}

void BoolBuilder::add_bits(uint64_t bits, size_t count) {
  uint8_t* byte = bits_.data<uint8_t>() + (rows_ / 8);
  for (auto rest = static_cast<__uint128_t>(bits) << (rows_ % 8); rest != 0; rest >>= 8)
    *byte++ |= static_cast<uint8_t>(rest);
  rows_ += count;
}

Column BoolBuilder::finish() { return assemble(arrow::boolean(), {bits_.finish(bytes_for_bits(rows_))}); }

TextBuilder::TextBuilder(size_t most_rows, size_t likely_bytes)
    : ColumnBuilder(most_rows), ends_((most_rows + 1) * sizeof(int32_t)), chars_(likely_bytes + kPadding) {
  ends_.data<int32_t>()[0] = 0;
}

char* TextBuilder::add_many(size_t count, size_t length) {
  char* out = room_for(count * length);
  int32_t* ends = ends_.data<int32_t>() + rows_ + 1;
  for (size_t i = 0, used = used_; i < count; ++i) ends[i] = static_cast<int32_t>(used += length);
  used_ += count * length;
  rows_ += count;
  return out;
}

void TextBuilder::add_repeated(std::string_view text, size_t times) {
  char* out = add_many(times, text.size());
  std::array<char, kPadding / 2> padded{};
  const bool is_short = text.copy(padded.data(), padded.size()) == text.size();
  for (size_t i = 0; i < times; ++i, out += text.size()) {
    is_short ? std::memcpy(out, padded.data(), padded.size()) : std::memcpy(out, text.data(), text.size());
  }
}

void TextBuilder::grow(size_t bytes) {
  constexpr size_t kMost = std::numeric_limits<int32_t>::max();
  const size_t needed = used_ + bytes + kPadding;
  if (needed > kMost) throw Error("One column of one batch of rows holds more than 2 GB of text.");
  chars_.resize(std::clamp(chars_.size() * 2, needed, kMost));
}

Column TextBuilder::finish() {
  return assemble(arrow::utf8(), {ends_.finish((rows_ + 1) * sizeof(int32_t)), chars_.finish(used_)});
}

}  // namespace footfall
