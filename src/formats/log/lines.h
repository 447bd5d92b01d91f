// From a block of text to hits and rejects, a line at a time.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/text.h"
#include "formats/log/hit_columns.h"

namespace footfall {

// Takes the first line and its newline off `text`.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Without the spaces, NULs and byte-order mark that may surround it. Empty if the line is blank.
inline std::string_view bare_line(std::string_view line) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const auto is_filler = [](char c) { return c == ' ' || c == '\r' || c == '\0'; };
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  while (!line.empty() && is_filler(line.front())) line.remove_prefix(1);
  while (!line.empty() && is_filler(line.back())) line.remove_suffix(1);
  // Tabs stay, since they may part empty fields.
  return trim(line).empty() ? std::string_view() : line;
}

// Counts the line and, unless it is blank, makes it a row or a reject. `read(line, hit, arena)` fills the hit in and
// returns an empty text, or returns why it cannot.
template <typename Reader>
void add_line(std::string_view line, HitColumns& columns, ParsedBlock& parsed, const Reader& read) {
  const int64_t number = parsed.lines++;
  line = bare_line(line);
  if (line.empty()) return;
  if (const auto fault = read(line, columns.blank_hit(), columns.arena()); fault.empty()) {
    columns.add();
  } else {
    parsed.rejects.push_back({.line = number, .reason = std::string(fault), .text = escape_invalid_utf8(line)});
  }
}

}  // namespace footfall
