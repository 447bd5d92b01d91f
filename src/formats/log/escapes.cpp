#include "formats/log/escapes.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <string>

#include "base/text.h"

namespace footfall {
namespace {

constexpr size_t kHexEscape = 4;

bool is_control(std::string_view character) {
  const auto byte = [&](size_t i) { return static_cast<uint8_t>(character[i]); };
  return byte(0) < 0x20 || byte(0) == 0x7f || (byte(0) == 0xc2 && byte(1) < 0xa0);
}

// The character that the \xNN escapes at the start of `text` spell, or nothing.
std::string escaped_character(std::string_view text) {
  std::string bytes;
  for (; text.size() >= kHexEscape && text.starts_with("\\x"); text.remove_prefix(kHexEscape)) {
    uint8_t byte = 0;
    if (std::from_chars(text.data() + 2, text.data() + kHexEscape, byte, 16).ptr != text.data() + kHexEscape) break;
    bytes += static_cast<char>(byte);
    const size_t length = std::max(1, std::countl_one(static_cast<uint8_t>(bytes[0])));
    if (bytes.size() == length) return is_utf8(bytes) && !is_control(bytes) ? bytes : "";
  }
  return "";
}

}  // namespace

size_t find_unescaped(std::string_view text, std::string_view needle, size_t from) {
  for (size_t at = text.find(needle, from); at != std::string_view::npos; at = text.find(needle, at + 1)) {
    size_t backslashes = 0;
    while (backslashes < at && text[at - backslashes - 1] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return at;
  }
  return std::string_view::npos;
}

std::string_view decoded(std::string_view field, TextArena& arena) {
  if (!field.contains('\\')) return verbatim(field, arena);
  std::string text;
  while (!field.empty()) {
    if (field.starts_with("\\\"") || field.starts_with("\\\\")) {
      field.remove_prefix(1);
    } else if (const std::string character = escaped_character(field); !character.empty()) {
      text += character;
      field.remove_prefix(character.size() * kHexEscape);
      continue;
    }
    const std::string_view plain = field.substr(0, field.find('\\', 1));
    text += plain;
    field.remove_prefix(plain.size());
  }
  return arena.keep(escape_invalid_utf8(text));
}

std::string_view verbatim(std::string_view field, TextArena& arena) {
  return is_utf8(field) ? field : arena.keep(escape_invalid_utf8(field));
}

}  // namespace footfall
