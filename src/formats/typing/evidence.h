// What the values of one column show of its type. Evidence only grows, so that of any blocks can be merged.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "formats/typing/records.h"

namespace footfall {

// Each is true of a column if it is true of any of its values.
using Clues = uint32_t;

namespace clue {

constexpr Clues kNullWord = 1U << 0U;
// Neither null nor a null word.
constexpr Clues kValue = 1U << 1U;
constexpr Clues kList = 1U << 2U;
// Not one of JSON's strings.
constexpr Clues kUnquoted = 1U << 3U;
constexpr Clues kNotBoolean = 1U << 4U;

// In the order of DecimalMark.
constexpr std::array<Clues, 2> kNotNumberWith{1U << 5U, 1U << 6U};
constexpr Clues kNotNumber = kNotNumberWith[0] | kNotNumberWith[1];
constexpr Clues kMarkMatters = 1U << 7U;
constexpr Clues kMayBeCode = 1U << 8U;
constexpr Clues kNegative = 1U << 9U;
constexpr Clues kExponent = 1U << 10U;
constexpr Clues kNotInt64 = 1U << 11U;
constexpr Clues kNotDouble = 1U << 12U;
constexpr Clues kInfinite = 1U << 13U;

// In the order of DateOrder. A number is not held against a time here, as it may be an epoch.
constexpr std::array<Clues, 3> kNotTimeWith{1U << 14U, 1U << 15U, 1U << 16U};
constexpr Clues kNotTime = kNotTimeWith[0] | kNotTimeWith[1] | kNotTimeWith[2];
constexpr Clues kOrderMatters = 1U << 17U;
constexpr Clues kClock = 1U << 18U;
constexpr Clues kTruncated = 1U << 19U;
constexpr Clues kNumber = 1U << 20U;
// A number that is not like 20240305.
constexpr Clues kNotCompact = 1U << 21U;
// One of JSON's strings that does not start like an ISO date.
constexpr Clues kQuotedText = 1U << 22U;
// In the order of DecimalMark. A cell such as 1.10.
constexpr std::array<Clues, 2> kTrailingZeroWith{1U << 23U, 1U << 24U};

}  // namespace clue

// The first value that gave some clues.
struct Witness {
  Clues clues = 0;
  std::string value;
  std::string file;
  int64_t line = 0;

  // 'X17' (sales.csv, line 12)
  std::string describe() const;
};

struct DigitCounts {
  int whole = 0;
  int scale = 0;
  // The fewest decimals of any value, and the most of one that ends in a zero.
  int least_scale = std::numeric_limits<int>::max();
  int padded_scale = 0;

  void cover(DigitCounts other);
};

class Evidence {
 public:
  // `file` and `line`, which counts from 1, are kept with a value that shows something new. Returns whether it
  // may change the column's type from text.
  bool add(const Value& value, std::string_view file, int64_t line);
  void add_cells(const Cells& cells, std::string_view file, int64_t first_line);
  void add_list(std::string_view file, int64_t line) { note(clue::kList, Value::string("[...]"), file, line); }
  // `later` is of later rows. Its line numbers are too low by `lines_before`.
  void merge(const Evidence& later, int64_t lines_before);

  bool has(Clues all) const { return (clues_ & all) == all; }
  bool has_any(Clues some) const { return (clues_ & some) != 0; }
  // No further value can make it anything else.
  bool is_text() const { return has(clue::kNotBoolean | clue::kNotNumber | clue::kNotTime); }
  // The value with which the column came to have all of these that it has. It must have one.
  const Witness& witness(Clues clues) const;
  // By DecimalMark.
  const std::array<DigitCounts, 2>& digits() const { return digits_; }
  // How many values came before the one that made it text.
  uint64_t typed_values() const { return typed_values_; }

 private:
  Clues number_clues(const Value& value);
  void note(Clues clues, const Value& value, std::string_view file, int64_t line);

  Clues clues_ = 0;
  std::array<DigitCounts, 2> digits_;
  uint64_t typed_values_ = 0;
  std::vector<Witness> witnesses_;
};

}  // namespace footfall
