#include "formats/json/extent.h"

#include <cstdint>

#include "formats/json/tokens.h"
#include "formats/log/words.h"

namespace footfall::json {
namespace {

// The first quote, backslash or newline, eight bytes at a time.
size_t find_string_mark(std::string_view text, size_t at) {
  for (; at + sizeof(Word) <= text.size(); at += sizeof(Word)) {
    const Word word = load_word(&text[at]);
    const Word marks = bytes_inside(word, '"', '"') | bytes_inside(word, '\\', '\\') | bytes_inside(word, '\n', '\n');
    if (marks != 0) return at + (std::countr_zero(marks) / 8);
  }
  return text.find_first_of("\"\\\n", at);
}

// A string cannot span lines, so one that is not closed spoils only its own.
size_t string_end(std::string_view text, size_t quote) {
  for (size_t at = quote + 1; (at = find_string_mark(text, at)) != kNowhere; at += 2) {
    if (text[at] != '\\') return at + 1;
  }
  return kNowhere;
}

// kNowhere unless `at` is the first thing on its line.
size_t indent_of(std::string_view text, size_t at) {
  size_t start = at;
  while (start > 0 && (text[start - 1] == ' ' || text[start - 1] == '\t')) --start;
  return start == 0 || text[start - 1] == '\n' ? at - start : kNowhere;
}

// For a brace that stands where a key should.
bool starts_next_record(std::string_view text, size_t start, size_t brace, size_t depth) {
  const size_t indent = indent_of(text, brace);
  if (indent == kNowhere) return depth == 1 && text[text.find_last_not_of(' ', brace - 1)] == ',';
  return indent == 0 || indent == indent_of(text, start);
}

}  // namespace

size_t skip_filler(std::string_view text, size_t at) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (at < text.size()) {
    if (is_space(text[at]) || text[at] == '\0' || text[at] == '\x1e') {
      ++at;
    } else if (text.substr(at).starts_with(kByteOrderMark)) {
      at += kByteOrderMark.size();
    } else {
      break;
    }
  }
  return at;
}

size_t value_end(std::string_view text, size_t start) {
  const bool is_container = text[start] == '{' || text[start] == '[';
  size_t depth = 0;
  // A bit for each open bracket, the innermost lowest. It is set for an object.
  uint64_t objects = 0;
  bool after_colon = false;
  for (size_t at = start; at < text.size();) {
    const char c = text[at++];
    if (c == '"') {
      at = string_end(text, at - 1);
      after_colon = false;
    } else if (c == ':') {
      after_colon = true;
    } else if (c == ',') {
      if (depth == 0 && at - 1 > start) return at - 1;
      after_colon = false;
    } else if (c == '{' || c == '[') {
      const bool is_misplaced = c == '{' && (objects & 1) != 0 && !after_colon;
      if (is_misplaced && starts_next_record(text, start, at - 1, depth)) return at - 1;
      objects = (objects << 1) | (c == '{' ? 1 : 0);
      ++depth;
      after_colon = false;
    } else if (c == '}' || c == ']') {
      if (depth == 0) return at - 1 > start ? at - 1 : at;
      objects >>= 1;
      if (--depth == 0 && is_container) return at;
    }
  }
  return kNowhere;
}

std::optional<MemberStart> member_at(std::string_view text, size_t start) {
  if (text[start] != '"') return std::nullopt;
  const size_t end = string_end(text, start);
  const size_t colon = skip_filler(text, end);
  if (colon >= text.size()) return MemberStart{};
  if (text[colon] != ':') return std::nullopt;
  const size_t value = skip_filler(text, colon + 1);
  return MemberStart{.key = text.substr(start + 1, end - start - 2), .value = value < text.size() ? value : kNowhere};
}

}  // namespace footfall::json
