// Makes numbers or times of a column of text. What the recipe leaves open is settled from all the column's values.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "base/interface.h"
#include "base/parallel.h"
#include "recipe/recipe.h"

namespace footfall {

constexpr int kMostDecimals = 18;

// The values allow several readings.
class Ambiguity : public Error {
 public:
  Ambiguity(std::string_view problem, const std::string& first, const std::string& second)
      : Error("{} Add {} or {}.", problem, first, second), choices{first, second} {}

  // Settings such as order = "dmy", the likelier first.
  std::array<std::string, 2> choices;
};

// Columns are text, and may come on many threads at once.
class Conversion : public Interface {
 public:
  virtual bool needs_survey() const = 0;
  virtual InOrder survey(const Column& texts) = 0;
  // After the survey, if one is needed. Throws an Ambiguity.
  virtual Type settle() = 0;
  // What the survey has settled, as the settings that would state it.
  virtual Names findings() const = 0;
  // Sentences about what else it saw.
  virtual Names warnings() const { return {}; }

  // Null for a value that can't be read exactly.
  virtual Column convert(const Column& texts) const = 0;
};

std::unique_ptr<Conversion> amount_conversion(const ColumnRecipe& column);
std::unique_ptr<Conversion> date_conversion(const ColumnRecipe& column);

// Null if the column asks for none.
inline std::unique_ptr<Conversion> conversion_for(const ColumnRecipe& column) {
  using enum ColumnRecipe::As;
  if (column.as == kMoney || column.as == kNumber) return amount_conversion(column);
  return column.as == kDate || column.as == kTime ? date_conversion(column) : nullptr;
}

}  // namespace footfall
