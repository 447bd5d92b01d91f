// What a Value may be read as. The survey and the typed columns both go by these, so they agree.
#pragma once

#include <optional>
#include <string>

#include "formats/log/words.h"
#include "formats/typing/numbers.h"
#include "formats/typing/records.h"

namespace footfall {

// Null in any column: an empty cell, or the \N of database dumps.
inline bool is_null_cell(std::string_view cell) { return cell.empty() || (cell.size() == 2 && cell == "\\N"); }
inline bool is_null(const Value& value) {
  return value.kind == Value::Kind::kNull || (value.kind == Value::Kind::kCell && is_null_cell(value.text));
}

// Up to 16 digits with no leading zero: most numbers, and quick to tell. The cell is padded.
inline bool is_plain_integer(std::string_view cell) {
  const size_t size = cell.size();
  if (size - 1 >= 2 * sizeof(Word) || (size > 1) & (cell[0] == '0')) return false;
  const Word first = bytes_outside(load_word(cell.begin()), '0', '9');
  if (size <= sizeof(Word)) return first << (8 * (sizeof(Word) - size)) == 0;
  return (first | bytes_outside(load_word(cell.end() - sizeof(Word)), '0', '9')) == 0;
}

// Without the spaces around a cell.
Value trimmed(Value value);

// The rest take trimmed values.

// Null in a column that is not text: NA, NULL, NaN ...
bool is_null_word(const Value& value);
// A string that is a time only in the time column, since it does not start like 2024-03-05.
bool is_quoted_text(const Value& value);
std::optional<bool> truth_of(const Value& value);
// Nothing where a number would lose something: the zeros of 007, or the spelling of the code 12E3.
std::optional<Numeral> numeral_of(const Value& value, DecimalMark mark);
std::optional<double> infinity_of(const Value& value);
// +4930123456, 123 456 789, (12) and 192.168.100.200 are numbers only in a column that also has fractions or negatives.
bool may_be_code(const Numeral& number);
// Whether it is the same number with either decimal mark.
bool is_same(const std::optional<Numeral>& a, const std::optional<Numeral>& b);

// As a text column holds it.
std::string text_of(const Value& value);

}  // namespace footfall
