#include "recipe/text_rules.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace footfall {
namespace {

bool is_space(int32_t code) {
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  const auto category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL || code == 0x200b || code == 0x200e ||
         code == 0x200f || code == 0xfeff;
}

// With the accents that may follow one.
bool is_letter(int32_t code) {
  const auto category = utf8proc_category(code);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME;
}

std::u32string decoded(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    codes += static_cast<char32_t>(code);
    text.remove_prefix(bytes);
  }
  return codes;
}

std::string encoded(std::u32string_view codes) {
  std::string text;
  std::array<utf8proc_uint8_t, 4> bytes{};
  for (const char32_t code : codes) {
    text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(static_cast<int32_t>(code), bytes.data()));
  }
  return text;
}

char32_t latin_twin(char32_t code) {
  static constexpr std::u32string_view kForeign = U"ΑΒΕΖΗΙΚΜΝΟΡΤΥΧονικρυαАВЕКМНОРСТУХІЈЅаеорсухіјѕ";
  static constexpr std::u32string_view kLatin = U"ABEZHIKMNOPTYXovikpuaABEKMHOPCTYXIJSaeopcyxijs";
  static_assert(kForeign.size() == kLatin.size());
  const size_t place = kForeign.find(code);
  return place == std::u32string_view::npos ? code : kLatin[place];
}

bool is_latin(char32_t letter) { return letter < 0x370; }

}  // namespace

Character first_character(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) < 0x80) return {.code = text[0], .bytes = 1};
  int32_t code = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return bytes > 0 ? Character{.code = code, .bytes = static_cast<size_t>(bytes)}
                   : Character{.code = 0xfffd, .bytes = 1};
}

std::string_view without_spaces(std::string_view text) {
  while (!text.empty() && is_space(first_character(text).code)) text.remove_prefix(first_character(text).bytes);
  while (!text.empty()) {
    size_t last = text.size() - 1;
    while (last > 0 && (text[last] & 0xc0) == 0x80) --last;
    if (!is_space(first_character(text.substr(last)).code)) break;
    text = text.substr(0, last);
  }
  return text;
}

std::string tidied(std::string_view text) {
  std::string tidy;
  for (text = without_spaces(text); !text.empty();) {
    const auto [code, bytes] = first_character(text);
    if (!is_space(code)) {
      tidy += text.substr(0, bytes);
    } else if (!tidy.ends_with(' ')) {
      tidy += ' ';
    }
    text.remove_prefix(bytes);
  }
  return tidy;
}

std::string in_case(std::string_view text, ColumnRecipe::Case letter_case) {
  using enum ColumnRecipe::Case;
  std::u32string codes = decoded(text);
  bool in_word = false;
  for (size_t i = 0; i < codes.size(); ++i) {
    const auto code = static_cast<int32_t>(codes[i]);
    if (letter_case == kUpper || (letter_case == kTitle && !in_word)) {
      codes[i] = utf8proc_toupper(code);
    } else {
      const bool ends_word = in_word && (i + 1 == codes.size() || !is_letter(static_cast<int32_t>(codes[i + 1])));
      codes[i] = code == U'Σ' && ends_word ? U'ς' : utf8proc_tolower(code);
    }
    in_word = is_letter(code) || (in_word && (code == '\'' || code == U'’'));
  }
  return encoded(codes);
}

std::string without_lookalikes(std::string_view text) {
  std::u32string codes = decoded(text);
  const auto in_word = [](char32_t code) { return is_letter(static_cast<int32_t>(code)); };
  for (auto next = codes.begin(); next != codes.end();) {
    const auto first = std::find_if(next, codes.end(), in_word);
    next = std::find_if_not(first, codes.end(), in_word);
    if (std::any_of(first, next, is_latin) && std::ranges::all_of(first, next, is_latin, latin_twin)) {
      std::transform(first, next, first, latin_twin);
    }
  }
  return encoded(codes);
}

}  // namespace footfall
