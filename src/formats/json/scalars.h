// The values that JSON's bare words and numbers spell, and those that MongoDB's extended JSON wraps.
#pragma once

#include <optional>
#include <string_view>

#include "formats/typing/records.h"

namespace footfall::json {

// Any that is not a string. Python's NaN is null, and its Infinity a number.
bool read_unusual_word(std::string_view word, Value& value);

inline bool read_word(std::string_view word, Value& value) {
  constexpr size_t kSafeDigits = 18;
  if (word == "null") {
    value = {};
  } else if (word == "false" || word == "true") {
    value = Value::boolean(word[0] == 't');
  } else {
    const bool is_negative = word.starts_with('-');
    const std::string_view digits = word.substr(is_negative ? 1 : 0);
    if (digits.empty() || digits.size() > kSafeDigits || (digits[0] == '0' && word.size() > 1)) {
      return read_unusual_word(word, value);
    }
    int64_t number = 0;
    for (const char c : digits) {
      const unsigned digit = static_cast<unsigned char>(c) - unsigned{'0'};
      if (digit > 9) return read_unusual_word(word, value);
      number = (number * 10) + digit;
    }
    value = Value::integer(is_negative ? -number : number);
  }
  return true;
}

// What {key: wrapped} stands for, if it is one of MongoDB's scalars. The key has its quotes.
std::optional<Value> unwrap(std::string_view key, const Value& wrapped);

}  // namespace footfall::json
