// Reads numbers as people and programs write them, exactly.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace footfall {

enum class DecimalMark : uint8_t { kPoint, kComma };

// What SQL's DECIMAL holds.
constexpr int kMostDigits = 38;

// The number digits * 10^-scale, and how it was written.
struct Numeral {
  __int128_t digits = 0;
  // Negative for 1e5.
  int scale = 0;
  // How many digits the number has before its mark, without leading zeros.
  int whole_digits = 0;

  bool has_plus = false;
  // As in 007.
  bool has_leading_zero = false;
  // As accountants write it: (12.00) or 12.00-.
  bool has_late_minus = false;
  bool has_exponent = false;
  // The count of thousands marks, and whether they are plain spaces.
  int group_marks = 0;
  bool spaced = false;

  // The number times 10^to_scale. Nothing unless that is whole and has at most kMostDigits.
  std::optional<__int128_t> scaled(int to_scale) const;
  double nearest_double() const;
  // The double that prints as this very number, if there is one.
  std::optional<double> exact_double() const;
};

// Reads -12, (12), 12-, 0.5, .5, 1e-3, 1,234.50, 1,23,456, 1'234.50 and 1 234.50, or with kComma 1.234,50 and the like.
// Thousands marks must stand in their places. Nothing for any other text, spaces around it, or more than kMostDigits.
std::optional<Numeral> read_numeral(std::string_view text, DecimalMark mark);

__int128_t power_of_ten(int exponent);

}  // namespace footfall
