#include "formats/typing/spellings.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"

namespace footfall {
namespace {

using Kind = Value::Kind;

bool is_spelt(const Value& value) { return value.kind == Kind::kCell || value.kind == Kind::kString; }

bool is_padding(char c) { return c == ' ' || c == '\t' || c == '\r'; }

}  // namespace

Value trimmed(Value value) {
  if (value.kind != Kind::kCell || value.text.empty()) return value;
  if (is_padding(value.text.front()) || is_padding(value.text.back())) value.text = trim(value.text);
  constexpr std::string_view kHardSpace = "\u00a0";
  while (value.text.starts_with(kHardSpace)) value.text.remove_prefix(kHardSpace.size());
  while (value.text.ends_with(kHardSpace)) value.text.remove_suffix(kHardSpace.size());
  return value;
}

bool is_null_word(const Value& value) {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"",      "-",     "--",     "?",      ".",    "\\N", "NA",  "N/A",  "#N/A",   "#DIV/0!", "#VALUE!",
       "#REF!", "#NUM!", "#NAME?", "#NULL!", "<NA>", "NaN", "NaT", "NULL", "(null)", "None",    "nil"});
  if (!is_spelt(value)) return false;
  // MySQL's date for none, perhaps with a clock.
  if (value.text.starts_with("0000-00-00")) return value.text.find_first_not_of("0-:. TZ") == std::string_view::npos;
  if (!value.text.empty() && is_digit(value.text.back())) return false;
  return std::ranges::any_of(kWords, [&](std::string_view word) { return same_name(word, value.text); });
}

bool is_quoted_text(const Value& value) {
  return value.kind == Kind::kString && (value.text.size() < 10 || value.text[4] != '-' || value.text[7] != '-');
}

std::optional<bool> truth_of(const Value& value) {
  if (value.kind == Kind::kBoolean) return value.number != 0;
  if (!is_spelt(value)) return std::nullopt;
  if (same_name(value.text, "true")) return true;
  return same_name(value.text, "false") ? std::optional(false) : std::nullopt;
}

std::optional<Numeral> numeral_of(const Value& value, DecimalMark mark) {
  if (value.kind == Kind::kInteger) {
    Numeral number{.digits = value.number};
    for (int64_t rest = value.number; rest != 0; rest /= 10) ++number.whole_digits;
    return number;
  }
  if (value.kind == Kind::kNumber) return read_numeral(value.text, DecimalMark::kPoint);
  if (!is_spelt(value)) return std::nullopt;
  const auto number = read_numeral(value.text, value.kind == Kind::kCell ? mark : DecimalMark::kPoint);
  if (!number || number->has_leading_zero) return std::nullopt;
  if (value.kind == Kind::kString && (number->group_marks > 0 || number->has_plus || number->has_late_minus))
    return std::nullopt;
  if (number->has_exponent && value.text.find_first_of(".,+-") == std::string_view::npos &&
      value.text.find_first_of("eE") > 1) {
    return std::nullopt;
  }
  return number;
}

std::optional<double> infinity_of(const Value& value) {
  std::string_view text = value.text;
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  if (!same_name(text, "inf") && !same_name(text, "infinity")) return std::nullopt;
  return negative ? -HUGE_VAL : HUGE_VAL;
}

bool may_be_code(const Numeral& number) {
  return number.scale == 0 && (number.has_plus || number.has_late_minus || number.spaced || number.group_marks == 3);
}

bool is_same(const std::optional<Numeral>& a, const std::optional<Numeral>& b) {
  return a && b ? a->digits == b->digits && a->scale == b->scale : !a && !b;
}

std::string text_of(const Value& value) {
  switch (value.kind) {
    case Kind::kInteger:
      return fmt::to_string(value.number);
    case Kind::kBoolean:
      return value.number != 0 ? "true" : "false";
    case Kind::kTime:
      return format_time(value.number);
    default:
      return std::string(value.text);
  }
}

}  // namespace footfall
