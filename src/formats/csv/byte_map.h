// A bit for each byte of a text, set where it is one of two characters.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "rows/builders.h"

namespace footfall {

class ByteMap {
 public:
  // The text is padded. The bit just past its end is set too, so that every search ends.
  ByteMap(std::string_view text, char first, char second);

  // Walks over the set bits.
  class Cursor {
   public:
    Cursor(const uint64_t* words, uint32_t from)
        : words_(words), base_(from / 64 * 64), bits_(words[from / 64] & (~uint64_t{0} << (from % 64))) {}

    // Not to be called again once it has given the text's size.
    uint32_t next() {
      while (bits_ == 0) bits_ = words_[(base_ += 64) / 64];
      const uint32_t place = base_ + std::countr_zero(bits_);
      bits_ &= bits_ - 1;
      return place;
    }

   private:
    const uint64_t* words_;
    uint32_t base_;
    uint64_t bits_;
  };

  // `place` is at most the text's size.
  Cursor from(uint32_t place) const { return {words_.data<uint64_t>(), place}; }

 private:
  Bytes words_;
};

}  // namespace footfall
