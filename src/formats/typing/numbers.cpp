#include "formats/typing/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace footfall {
namespace {

constexpr auto kPowersOfTen = [] {
  std::array<__int128_t, kMostDigits + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

class NumeralReader {
 public:
  NumeralReader(std::string_view text, DecimalMark mark) : rest_(text), mark_(mark) {}

  std::optional<Numeral> read() {
    const bool negative = take("-") || take("\u2212");
    number_.has_plus = !negative && take("+");
    const bool bracketed = !negative && !number_.has_plus && take("(");
    const bool starts_with_zero = rest_.starts_with('0');
    const int first_run = take_digits();
    number_.has_leading_zero = starts_with_zero && first_run > 1;
    if (first_run >= 1 && first_run <= 3 && !starts_with_zero && !take_groups()) return std::nullopt;
    number_.whole_digits = significant_;

    if (take(mark_ == DecimalMark::kPoint ? "." : ",")) {
      number_.scale = take_digits();
      if (number_.scale == 0) return std::nullopt;
    }
    if (first_run + number_.scale == 0) return std::nullopt;
    if ((take("e") || take("E")) && !take_exponent()) return std::nullopt;
    number_.has_late_minus = !negative && !number_.has_plus && take(bracketed ? ")" : "-");
    if (!rest_.empty() || significant_ > kMostDigits || (bracketed && !number_.has_late_minus)) return std::nullopt;
    if (negative || number_.has_late_minus) number_.digits = -number_.digits;
    return number_;
  }

 private:
  bool take(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  int take_digits() {
    size_t count = 0;
    for (; count < rest_.size() && is_digit(rest_[count]); ++count) {
      if (significant_ == 0 && rest_[count] == '0') continue;
      if (++significant_ <= kMostDigits) number_.digits = (number_.digits * 10) + (rest_[count] - '0');
    }
    rest_.remove_prefix(count);
    return static_cast<int>(count);
  }

  // False if they are out of place.
  bool take_groups() {
    if (rest_.size() < 4) return true;
    const std::string_view usual = mark_ == DecimalMark::kPoint ? "," : ".";
    for (const std::string_view mark : {usual, {"'"}, {" "}, {"\u2019"}, {"\u00a0"}, {"\u202f"}}) {
      if (!rest_.starts_with(mark)) continue;
      number_.spaced = mark == " ";
      int run = 0;
      bool threes = true;
      // India groups by two, all but the last.
      bool twos = mark == "," && significant_ <= 2;
      for (; take(mark); ++number_.group_marks) {
        twos = twos && (number_.group_marks == 0 || run == 2);
        run = take_digits();
        threes = threes && run == 3;
      }
      return threes || (twos && run == 3);
    }
    return true;
  }

  bool take_exponent() {
    const bool negative = take("-");
    if (!negative) take("+");
    uint16_t exponent = 0;
    const auto [stop, error] = std::from_chars(rest_.begin(), rest_.end(), exponent);
    rest_ = {stop, rest_.end()};
    number_.scale += negative ? exponent : -exponent;
    number_.whole_digits = significant_ == 0 ? 0 : std::max(0, significant_ - number_.scale);
    number_.has_exponent = true;
    return error == std::errc() && number_.group_marks == 0;
  }

  std::string_view rest_;
  DecimalMark mark_;
  Numeral number_;
  int significant_ = 0;
};

Numeral without_trailing_zeros(Numeral number) {
  for (; number.digits != 0 && number.digits % 10 == 0; number.digits /= 10) --number.scale;
  return number;
}

}  // namespace

__int128_t power_of_ten(int exponent) { return kPowersOfTen.at(exponent); }

std::optional<__int128_t> Numeral::scaled(int to_scale) const {
  if (digits == 0) return 0;
  const int shift = to_scale - scale;
  if (whole_digits + to_scale > kMostDigits || std::abs(shift) > kMostDigits) return std::nullopt;
  if (shift >= 0) return digits * kPowersOfTen[shift];
  if (digits % kPowersOfTen[-shift] != 0) return std::nullopt;
  return digits / kPowersOfTen[-shift];
}

double Numeral::nearest_double() const {
  // Both operands are exact then, so the quotient is rounded once.
  constexpr int64_t kExactIntegers = int64_t{1} << 53;
  constexpr int kExactPowers = 22;
  if (digits > -kExactIntegers && digits < kExactIntegers && scale >= 0 && scale <= kExactPowers) {
    return static_cast<double>(static_cast<int64_t>(digits)) / static_cast<double>(kPowersOfTen[scale]);
  }
  std::array<char, 64> text{};
  const char* end = fmt::format_to(text.data(), "{}e{}", digits, -scale);
  double number = scale > 0 ? 0 : std::copysign(HUGE_VAL, static_cast<double>(digits));
  std::from_chars(text.data(), end, number);
  return number;
}

std::optional<double> Numeral::exact_double() const {
  const double number = nearest_double();
  const __int128_t always_exact = kPowersOfTen[std::numeric_limits<double>::digits10];
  if (digits == 0 || (digits > -always_exact && digits < always_exact && std::isnormal(number))) return number;

  std::array<char, 32> text{};
  const char* end = std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific).ptr;
  const auto printed = read_numeral({text.data(), end}, DecimalMark::kPoint);
  if (!printed) return std::nullopt;
  const Numeral shortest = without_trailing_zeros(*printed);
  const Numeral own = without_trailing_zeros(*this);
  return shortest.digits == own.digits && shortest.scale == own.scale ? std::optional(number) : std::nullopt;
}

std::optional<Numeral> read_numeral(std::string_view text, DecimalMark mark) {
  return NumeralReader(text, mark).read();
}

}  // namespace footfall
