// Bytes that grow at the end, for inner loops: room is not cleared first, and can be written in place.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>

#include "rows/builders.h"

namespace footfall {

class ByteWriter {
 public:
  size_t size() const { return size_; }
  std::string_view view(size_t from = 0) const { return {bytes_.data() + from, size_ - from}; }

  void add(char byte) {
    *room_for(1) = byte;
    ++size_;
  }
  void add(std::string_view bytes) { end_at(std::ranges::copy(bytes, room_for(bytes.size())).out); }

  // To write in place: ask for room, write, and say where the writing ended.
  char* room_for(size_t bytes) {
    if (size_ + bytes >= bytes_.size()) [[unlikely]] {
      bytes_.resize(std::max(2 * bytes_.size(), size_ + bytes + 1));
    }
    return bytes_.data() + size_;
  }
  void end_at(const char* end) { size_ = end - bytes_.data(); }
  void truncate(size_t size) { size_ = size; }

 private:
  Bytes bytes_;
  size_t size_ = 0;
};

}  // namespace footfall
