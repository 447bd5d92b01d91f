#include "output/escapes.h"

#include <arrow/array/array_binary.h>

#include <string>
#include <string_view>

#include "output/characters.h"
#include "output/values.h"

namespace footfall {
namespace {

bool is_below_space(char c) { return static_cast<unsigned char>(c) < ' '; }

bool starts_formula(char c) { return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r'; }

// Written so that the compiler tests a block at a time.
template <typename Test>
bool contains(std::string_view text, Test test) {
  constexpr size_t kBlock = 64;
  uint8_t found = 0;
  for (; text.size() >= kBlock && found == 0; text.remove_prefix(kBlock)) {
    for (size_t i = 0; i < kBlock; ++i) found |= static_cast<uint8_t>(test(text[i]));
  }
  for (const char c : text) found |= static_cast<uint8_t>(test(c));
  return found != 0;
}

std::string take_back(ByteWriter& out, size_t start) {
  std::string text(out.view(start));
  out.truncate(start);
  return text;
}

// Empty for a character that has none.
std::string_view short_escape(char32_t character) {
  switch (character) {
    case '\t':
      return "\\t";
    case '\n':
      return "\\n";
    case '\r':
      return "\\r";
    case '\\':
      return "\\\\";
    default:
      return {};
  }
}

void add_escaped(char32_t character, ByteWriter& out) {
  const std::string_view escape = short_escape(character);
  out.add(escape.empty() ? fmt::format("\\u{:04x}", static_cast<uint32_t>(character)) : escape);
}

}  // namespace

bool may_need_escapes(const arrow::Array& column) {
  const auto* texts = dynamic_cast<const arrow::StringArray*>(&column);
  if (texts == nullptr || texts->length() == 0) return is_free_text(*column.type());
  for (int64_t row = 0; row < texts->length(); ++row) {
    const std::string_view text = texts->GetView(row);
    if (text.empty() ? texts->IsValid(row) : starts_formula(text[0])) return true;
  }
  const std::string_view all(texts->GetView(0).begin(), texts->GetView(texts->length() - 1).end());
  return contains(all, [](char c) { return !is_printable_ascii(c) || c == '"'; }) ||
         contains(all, [](char c) { return c == '\\' || c == ';'; }) || all.contains(',');
}

void escape_tsv(ByteWriter& out, size_t start) {
  constexpr std::string_view kEmpty = R"("")";
  const std::string_view text = out.view(start);
  if (text.empty() || text == kEmpty) {
    out.truncate(start);
    out.add(text.empty() ? kEmpty : R"(\"\")");
  } else if (contains(text, [](char c) { return is_below_space(c) || c == '\\'; })) {
    for (const char c : take_back(out, start)) short_escape(c).empty() ? out.add(c) : out.add(short_escape(c));
  }
}

void escape_csv(ByteWriter& out, size_t start) {
  const std::string_view text = out.view(start);
  const bool is_formula = !text.empty() && starts_formula(text[0]);
  // Spreadsheets also split at semicolons and tabs, and a formula could follow one.
  const auto is_special = [](char c) { return is_below_space(c) || c == ',' || c == '"' || c == ';'; };
  const bool needs_quotes = text.empty() || contains(text, is_special);
  if (!is_formula && !needs_quotes) return;
  const std::string original = take_back(out, start);
  if (needs_quotes) out.add('"');
  if (is_formula) out.add('\'');
  for (const char c : original) {
    if (c == '"') out.add('"');
    out.add(c);
  }
  if (needs_quotes) out.add('"');
}

void escape_json(ByteWriter& out, size_t start) {
  const auto is_special = [](char c) { return is_below_space(c) || c == '\\' || c == '"'; };
  if (!contains(out.view(start), is_special)) return;
  for (const char c : take_back(out, start)) {
    if (c == '"') {
      out.add("\\\"");
    } else if (is_special(c)) {
      add_escaped(c, out);
    } else {
      out.add(c);
    }
  }
}

void escape_controls(ByteWriter& out, size_t start) {
  if (!contains(out.view(start), [](char c) { return !is_printable_ascii(c); })) return;
  const std::string text = take_back(out, start);
  for (std::string_view rest = text; !rest.empty();) {
    const Character character = take_character(rest);
    character.is_control ? add_escaped(character.code, out) : out.add(character.bytes);
  }
}

}  // namespace footfall
