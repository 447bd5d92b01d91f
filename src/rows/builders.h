// Column builders for inner loops: sized once for the most rows they may get, so that adding a value checks next to
// nothing. A builder is used once, by one thread.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "rows/batch.h"

namespace footfall {

// Uninitialised memory from Arrow's pool.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(size_t size);

  template <typename T = char>
  T* data() const {
    return static_cast<T*>(data_);
  }
  size_t size() const { return size_; }
  // Keeps the contents.
  void resize(size_t size);
  // Hands over the first `size` bytes, and frees the rest if that is most of them.
  std::shared_ptr<arrow::Buffer> finish(size_t size);

 private:
  std::shared_ptr<arrow::ResizableBuffer> buffer_;
  void* data_ = nullptr;
  size_t size_ = 0;
};

// What all builders share: the count of rows and which of them are null.
class ColumnBuilder {
 public:
  size_t rows() const { return rows_; }
  // Once a row at most.
  void mark_null(size_t row) {
    valid_.data<uint8_t>()[row / 8] &= ~(1U << (row % 8));
    ++nulls_;
  }

 protected:
  explicit ColumnBuilder(size_t most_rows);

  void mark_null() { mark_null(rows_); }
  Column assemble(const Type& type, std::vector<std::shared_ptr<arrow::Buffer>> buffers);

  size_t rows_ = 0;

 private:
  Bytes valid_;
  size_t nulls_ = 0;
};

template <typename T>
class NumberBuilder : public ColumnBuilder {
 public:
  NumberBuilder(Type type, size_t most_rows)
      : ColumnBuilder(most_rows), type_(std::move(type)), values_(most_rows * sizeof(T)) {}

  void add(T number) { values_.data<T>()[rows_++] = number; }
  void add_null() {
    mark_null();
    add(T{});
  }
  // Rows for the caller to fill.
  std::span<T> add_many(size_t count) { return {values_.data<T>() + std::exchange(rows_, rows_ + count), count}; }
  Column finish() { return assemble(type_, {values_.finish(rows_ * sizeof(T))}); }

 private:
  Type type_;
  Bytes values_;
};

class BoolBuilder : public ColumnBuilder {
 public:
  explicit BoolBuilder(size_t most_rows);

  void add(bool truth) {
    bits_.data<uint8_t>()[rows_ / 8] |= static_cast<unsigned>(truth) << (rows_ % 8);
    ++rows_;
  }
  // The lowest `count` bits, lowest first. The others are zero.
  void add_bits(uint64_t bits, size_t count);
  void add_null() {
    mark_null();
    ++rows_;
  }
  Column finish();

 private:
  Bytes bits_;
};

class TextBuilder : public ColumnBuilder {
 public:
  // How far add_padded() may read from the start of a shorter text.
  static constexpr size_t kPadding = 32;

  // `likely_bytes` is only a first guess.
  TextBuilder(size_t most_rows, size_t likely_bytes);

  void add(std::string_view text) {
    if (!text.empty()) std::memcpy(room_for(text.size()), text.data(), text.size());
    end_row(text.size());
  }
  // Rows of one length, for the caller to fill.
  char* add_many(size_t count, size_t length);
  void add_repeated(std::string_view text, size_t times);
  // For text inside a larger buffer: a copy of fixed size needs no call.
  void add_padded(std::string_view text) {
    char* out = room_for(text.size());
    std::memcpy(out, text.data(), kPadding);
    if (text.size() > kPadding) std::memcpy(out + kPadding, text.data() + kPadding, text.size() - kPadding);
    end_row(text.size());
  }
  // Adds a row for each item, as add_padded() would, but with its place kept in registers. `text_of` gives a null
  // pointer for a null.
  template <typename Items, typename TextOf>
  void add_each_padded(const Items& items, const TextOf& text_of) {
    char* chars = room_for(items.size() * kPadding) - used_;
    int32_t* end = ends_.data<int32_t>() + rows_ + 1;
    size_t used = used_;
    for (const auto& item : items) {
      const std::string_view text = text_of(item);
      if (text.data() == nullptr) {
        mark_null(end - ends_.data<int32_t>() - 1);
      } else if (text.size() <= kPadding) [[likely]] {
        std::memcpy(chars + used, text.data(), kPadding);
      } else {
        used_ = used;
        chars = room_for(text.size() + (items.size() * kPadding)) - used;
        std::memcpy(chars + used, text.data(), text.size());
      }
      *end++ = static_cast<int32_t>(used += text.size());
    }
    used_ = used;
    rows_ += items.size();
  }
  void add_null() {
    mark_null();
    end_row(0);
  }

  // To write a value in place: ask for room, write, and end the row with the length written.
  char* room_for(size_t bytes) {
    if (used_ + bytes + kPadding > chars_.size()) [[unlikely]]
      grow(bytes);
    return chars_.data() + used_;
  }
  void end_row(size_t bytes) {
    used_ += bytes;
    ends_.data<int32_t>()[++rows_] = static_cast<int32_t>(used_);
  }

  Column finish();

 private:
  void grow(size_t bytes);

  Bytes ends_;
  Bytes chars_;
  size_t used_ = 0;
};

}  // namespace footfall
