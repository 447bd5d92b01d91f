// A session's id: the first 16 hex digits of SHA-256 over the id (8 bytes big-endian if it is a canonical 64-bit
// integer, else its UTF-8 bytes) and the start in epoch milliseconds (8 bytes big-endian). For one thread.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace footfall {

class SessionIds {
 public:
  static constexpr size_t kLength = 16;

  void set_id(std::string_view id);
  void write(Micros start, char* out);

 private:
  // Padded for SHA-256 once an id, so that a session costs only the compression function.
  std::vector<unsigned char> message_;
  size_t start_at_ = 0;
};

}  // namespace footfall
