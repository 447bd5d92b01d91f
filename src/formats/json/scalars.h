// The values that JSON's bare words and numbers spell, and those that MongoDB's extended JSON wraps.
#pragma once

#include <optional>
#include <string_view>

#include "formats/typing/spellings.h"

namespace footfall::json {

// Python's NaN is null, and its Infinity a number.
bool read_unusual_word(std::string_view word, Value& value);

// Reads any scalar that is not a string, from padded text. False if it is none.
[[gnu::always_inline]] inline bool read_word(std::string_view word, Value& value) {
  if (is_plain_integer(word)) {
    value = Value::integer(static_cast<int64_t>(value_of_digits(word)));
  } else if (word == "null") {
    value = {};
  } else if (word == "false" || word == "true") {
    value = Value::boolean(word[0] == 't');
  } else {
    return read_unusual_word(word, value);
  }
  return true;
}

// What {key: wrapped} stands for, if it is one of MongoDB's scalars. The key has its quotes.
std::optional<Value> unwrap(std::string_view key, const Value& wrapped);

}  // namespace footfall::json
