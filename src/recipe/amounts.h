// Takes a sum of money or a measure apart. What its marks mean is left open.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace footfall {

// Views of the text.
struct Amount {
  // Without a sign.
  std::string_view numeral;
  // Or currency. May be empty.
  std::string_view unit;
  bool negative = false;
};

// Such as €2.300, -1.234,50 €, US$ 5, 12,000 km, 1.200,- and (1,200), which is negative. A remark in parentheses may
// follow, if it has no digit.
std::optional<Amount> split_amount(std::string_view text);

// €, R$, EUR, kr ...
bool is_currency(std::string_view unit);
// "eur" for €, EUR and euros; "km" for KM and km.
std::string unit_key(std::string_view unit);

}  // namespace footfall
