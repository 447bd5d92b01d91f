#include "output/characters.h"

#include <utf8proc.h>

#include <algorithm>

namespace footfall {
namespace {

bool is_control(utf8proc_int32_t code) {
  switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
      return true;
    case UTF8PROC_CATEGORY_CF:
      // The two joiners belong to the spelling of Persian, Indic scripts and emoji.
      return code != 0x200c && code != 0x200d;
    default:
      return false;
  }
}

}  // namespace

Character take_character(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  Character character{.bytes = text.substr(0, 1), .code = static_cast<unsigned char>(text[0]), .is_control = true};
  if (length > 0) {
    character = {.bytes = text.substr(0, length),
                 .code = static_cast<char32_t>(code),
                 .width = static_cast<size_t>(utf8proc_charwidth(code)),
                 .is_control = is_control(code)};
  }
  text.remove_prefix(character.bytes.size());
  return character;
}

size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, is_printable_ascii)) return text.size();
  size_t width = 0;
  while (!text.empty()) width += take_character(text).width;
  return width;
}

std::string_view start_within(std::string_view text, size_t width) {
  for (std::string_view rest = text; !rest.empty();) {
    const Character character = take_character(rest);
    if (character.width > width) return {text.begin(), character.bytes.begin()};
    width -= character.width;
  }
  return text;
}

}  // namespace footfall
