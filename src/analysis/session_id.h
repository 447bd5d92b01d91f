// A session's id: the first 16 hex digits of SHA-256 over the id (8 bytes big-endian if it is a canonical 64-bit
// integer, else its UTF-8 bytes) and the start in epoch milliseconds (8 bytes big-endian). For one thread.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/sha256_blocks.h"
#include "base/time.h"
#include "rows/builders.h"

namespace footfall {

class SessionIds {
 public:
  explicit SessionIds(size_t most_rows) : column_(most_rows, most_rows * kDigestDigits) {}

  // Sessions of one id.
  void add(std::string_view id, std::span<const Micros> starts);
  Column finish();

 private:
  void hash_waiting();

  TextBuilder column_;
  // The current id's message, padded, with room for the start.
  std::vector<Sha256Block> message_;
  std::array<Sha256Block, 64> waiting_{};
  size_t waiting_count_ = 0;
};

}  // namespace footfall
