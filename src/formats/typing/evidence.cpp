#include "formats/typing/evidence.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/text.h"
#include "formats/typing/dates.h"
#include "formats/typing/spellings.h"

namespace footfall {
namespace {

using namespace clue;

Clues clues_of(const Numeral& number) {
  Clues clues = 0;
  const auto narrow = static_cast<int64_t>(number.digits);
  if (may_be_code(number)) clues |= kMayBeCode;
  if (number.digits < 0 && !number.has_late_minus) clues |= kNegative;
  if (number.has_exponent) clues |= kExponent;
  if (narrow != number.digits || (number.scale < 0 && number.whole_digits > 18)) clues |= kNotInt64;
  const bool is_short =
      !number.has_exponent && number.whole_digits + number.scale <= std::numeric_limits<double>::digits10;
  if (!is_short && !number.exact_double()) clues |= kNotDouble;
  if (number.whole_digits < 8 || number.scale != 0 || !read_compact_time(narrow)) clues |= kNotCompact;
  return clues;
}

Clues time_clues(const Value& value) {
  if (value.kind == Value::Kind::kTime) return kClock;
  Clues clues = 0;
  std::optional<Micros> first_reading;
  for (size_t order = 0; order < kNotTimeWith.size(); ++order) {
    const auto moment = read_moment(value.text, static_cast<DateOrder>(order));
    if (!moment) {
      clues |= kNotTimeWith[order];
      continue;
    }
    if (moment->has_clock) clues |= kClock;
    if (moment->truncated) clues |= kTruncated;
    if (!moment->needs_order) break;
    if (first_reading.value_or(moment->time) != moment->time) clues |= kOrderMatters;
    first_reading = moment->time;
  }
  return clues;
}

}  // namespace

std::string Witness::describe() const { return fmt::format("'{}' ({}, line {})", value, excerpt(file, 1000), line); }

void DigitCounts::cover(DigitCounts other) {
  whole = std::max(whole, other.whole);
  scale = std::max(scale, other.scale);
  least_scale = std::min(least_scale, other.least_scale);
  padded_scale = std::max(padded_scale, other.padded_scale);
}

bool Evidence::add(const Value& value, std::string_view file, int64_t line) {
  if (is_text() || is_null(value)) return false;
  const auto state = [&] { return std::tuple(clues_, digits_[0].scale, digits_[1].scale); };
  const auto before = state();
  const Value bare = trimmed(value);
  Clues clues = kNullWord;
  if (!is_null_word(bare)) {
    clues = kValue | number_clues(bare);
    if (value.kind != Value::Kind::kString) clues |= kUnquoted;
    if (is_quoted_text(value)) clues |= kQuotedText;
    if ((clues & kNumber) == 0) clues |= time_clues(bare);
    if ((clues & kNumber) != 0 || !truth_of(bare)) clues |= kNotBoolean;
  }
  note(clues, value, file, line);
  if (clues != kNullWord && !is_text()) ++typed_values_;
  return state() != before;
}

void Evidence::add_cells(const Cells& cells, std::string_view file, int64_t first_line) {
  // Once a column has these, an integer no longer than those before it shows nothing new.
  constexpr Clues kOfAnyInteger = kValue | kUnquoted | kNumber | kNotBoolean | kNotCompact;
  for (size_t i = 0; i < cells.size() && !is_text(); ++i) {
    const size_t known_length = std::min({digits_[0].whole, digits_[1].whole, std::numeric_limits<double>::digits10});
    if (has(kOfAnyInteger) && cells[i].size() <= known_length && is_plain_integer(cells[i])) {
      ++typed_values_;
      digits_[0].least_scale = digits_[1].least_scale = 0;
    } else {
      add(Value::cell(cells[i]), file, first_line + cells.lines[i]);
    }
  }
}

Clues Evidence::number_clues(const Value& value) {
  const auto with_point = numeral_of(value, DecimalMark::kPoint);
  const bool is_plain =
      with_point && with_point->scale == 0 && with_point->group_marks == 0 && !with_point->has_exponent;
  const std::array readings{with_point, is_plain ? with_point : numeral_of(value, DecimalMark::kComma)};
  if (!readings[0] && !readings[1]) {
    return infinity_of(value) ? kInfinite | kNotTime : kNotNumber;
  }
  Clues clues = kNumber | clues_of(readings[0] ? *readings[0] : *readings[1]);
  if (!is_same(readings[0], readings[1])) clues |= kMarkMatters;
  for (size_t mark = 0; mark < readings.size(); ++mark) {
    if (const auto& number = readings[mark]) {
      const bool is_padded =
          value.kind == Value::Kind::kCell && number->scale > 0 && !number->has_exponent && value.text.ends_with('0');
      if (is_padded) clues |= kTrailingZeroWith[mark];
      digits_[mark].cover({.whole = number->whole_digits,
                           .scale = number->scale,
                           .least_scale = number->scale,
                           .padded_scale = is_padded ? number->scale : 0});
    } else {
      clues |= kNotNumberWith[mark];
    }
  }
  return clues;
}

void Evidence::note(Clues clues, const Value& value, std::string_view file, int64_t line) {
  if (has(clues)) return;
  witnesses_.push_back(
      {.clues = clues & ~clues_, .value = excerpt(text_of(value)), .file = std::string(file), .line = line});
  clues_ |= clues;
}

void Evidence::merge(const Evidence& later, int64_t lines_before) {
  if (!is_text()) typed_values_ += later.typed_values_;
  for (size_t mark = 0; mark < digits_.size(); ++mark) digits_[mark].cover(later.digits_[mark]);
  for (const Witness& witness : later.witnesses_) {
    if (has(witness.clues)) continue;
    Witness& kept = witnesses_.emplace_back(witness);
    kept.clues &= ~clues_;
    kept.line += lines_before;
    clues_ |= witness.clues;
  }
}

const Witness& Evidence::witness(Clues clues) const {
  return *std::find_if(witnesses_.rbegin(), witnesses_.rend() - 1,
                       [&](const Witness& witness) { return (witness.clues & clues) != 0; });
}

}  // namespace footfall
