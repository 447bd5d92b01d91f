// Eight bytes of text at a time, in an integer whose lowest byte is the first.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace footfall {

static_assert(std::endian::native == std::endian::little);

using Word = uint64_t;

constexpr Word each_byte(uint8_t byte) { return 0x0101010101010101 * Word{byte}; }
constexpr Word kHighBits = each_byte(0x80);

inline Word load_word(const char* text) {
  Word word = 0;
  std::memcpy(&word, text, sizeof word);
  return word;
}

inline void store_word(Word word, char* out) { std::memcpy(out, &word, sizeof word); }

// The word that begins with up to eight bytes of text, and is zero after them.
constexpr Word word_of(std::string_view text) {
  Word word = 0;
  for (size_t i = 0; i < text.size(); ++i) word |= Word{static_cast<uint8_t>(text[i])} << (8 * i);
  return word;
}

// The high bit of each byte that is not in [low, high], which are ASCII.
constexpr Word bytes_outside(Word word, char low, char high) {
  const Word ascii = word & ~kHighBits;
  return (word | ~(ascii + each_byte(0x80 - low)) | (ascii + each_byte(0x7f - high))) & kHighBits;
}

constexpr Word bytes_inside(Word word, char low, char high) { return bytes_outside(word, low, high) ^ kHighBits; }

constexpr Word lowered(Word word) { return word | (bytes_inside(word, 'A', 'Z') >> 2); }

// `digits` are 1 to 19 of them, and padded.
inline uint64_t value_of_digits(std::string_view digits) {
  uint64_t high = 0;
  for (; digits.size() > sizeof(Word); digits.remove_prefix(1)) high = (high * 10) + (digits[0] - '0');
  // Neighbours are joined three times: into pairs, fours and all eight.
  Word low = (load_word(digits.begin()) & each_byte(0x0f)) << (8 * (sizeof(Word) - digits.size()));
  low = ((low * 10) + (low >> 8)) & 0x00ff00ff00ff00ff;
  low = ((low * 100) + (low >> 16)) & 0x0000ffff0000ffff;
  low = ((low * 10'000) + (low >> 32)) & 0xffffffff;
  return (high * 100'000'000) + low;
}

// How many bytes in a row are in [low, high]. Reads up to seven past the first that is not.
inline size_t run_length(const char* text, char low, char high) {
  for (size_t length = 0;; length += sizeof(Word)) {
    const Word others = bytes_outside(load_word(text + length), low, high);
    if (others != 0) return length + (static_cast<unsigned>(std::countr_zero(others)) / 8);
  }
}

}  // namespace footfall
