// What a terminal makes of UTF-8 text.
#pragma once

#include <cstddef>
#include <string_view>

namespace footfall {

inline bool is_printable_ascii(char c) { return c >= ' ' && c <= '~'; }

struct Character {
  std::string_view bytes;
  char32_t code = 0;
  // In columns.
  size_t width = 0;
  // It moves the cursor, starts an escape sequence, reorders text or hides. So does a byte that is not UTF-8.
  bool is_control = false;
};

// Removes the first character from `text`, which is not empty.
Character take_character(std::string_view& text);

size_t display_width(std::string_view text);
// The longest start of `text` that is at most this wide.
std::string_view start_within(std::string_view text, size_t width);

}  // namespace footfall
