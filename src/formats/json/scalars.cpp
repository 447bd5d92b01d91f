#include "formats/json/scalars.h"

#include <algorithm>

#include "base/text.h"
#include "formats/log/log_time.h"

namespace footfall::json {
namespace {

bool take_one_of(std::string_view& text, std::string_view characters) {
  if (text.empty() || !characters.contains(text[0])) return false;
  text.remove_prefix(1);
  return true;
}

bool take_digits(std::string_view& text) {
  const size_t count = std::ranges::find_if_not(text, is_digit) - text.begin();
  text.remove_prefix(count);
  return count > 0;
}

bool is_number(std::string_view text) {
  take_one_of(text, "-");
  if (text == "Infinity") return true;
  if (!take_one_of(text, "0") && !take_digits(text)) return false;
  if (take_one_of(text, ".") && !take_digits(text)) return false;
  if (take_one_of(text, "eE")) {
    take_one_of(text, "+-");
    if (!take_digits(text)) return false;
  }
  return text.empty();
}

std::optional<Value> date_of(const Value& wrapped) {
  // JavaScript's range, which microseconds can hold.
  constexpr int64_t kFurthest = 8'640'000'000'000'000;
  if (wrapped.kind == Value::Kind::kString) return parse_log_time(wrapped.text).transform(Value::time);
  if (wrapped.kind != Value::Kind::kInteger || std::abs(wrapped.number) > kFurthest) return std::nullopt;
  return Value::time(wrapped.number * kMillisecond);
}

}  // namespace

bool read_unusual_word(std::string_view word, Value& value) {
  if (const std::optional<int64_t> number = canonical_integer(word)) {
    value = Value::integer(*number);
    return true;
  }
  value = word == "NaN" ? Value() : Value::numeral(word);
  return word == "NaN" || is_number(word);
}

std::optional<Value> unwrap(std::string_view key, const Value& wrapped) {
  key = key.substr(1, key.size() - 2);
  if (key == "$date") return date_of(wrapped);
  if (key == "$undefined") return Value();
  if (wrapped.kind != Value::Kind::kString) return std::nullopt;
  if (key == "$oid" || key == "$uuid" || key == "$symbol") return wrapped;
  const bool holds_number =
      key == "$numberInt" || key == "$numberLong" || key == "$numberDouble" || key == "$numberDecimal";
  if (Value number; holds_number && read_word(wrapped.text, number)) return number;
  return std::nullopt;
}

}  // namespace footfall::json
