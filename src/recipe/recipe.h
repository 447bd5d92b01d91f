// A recipe as its TOML file states it. docs/recipes.md has the keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/typing/dates.h"
#include "formats/typing/numbers.h"
#include "rows/batch.h"

namespace footfall {

// A unit or currency, and what it is worth in the column's own.
struct Unit {
  std::string name;
  Numeral factor{.digits = 1, .whole_digits = 0};
};

struct ColumnRecipe {
  enum class As : uint8_t { kGiven, kText, kMoney, kNumber, kDate, kTime };
  enum class Case : uint8_t { kGiven, kLower, kUpper, kTitle };

  // Its field must arrive as it is spelled in the file.
  bool needs_spelling() const { return as != As::kGiven || trim || lookalikes || letter_case != Case::kGiven; }

  std::string name;
  // "bikes.toml, line 7"
  std::string place;
  // It has one of these two.
  std::string from;
  std::string sql;

  bool trim = false;
  bool lookalikes = false;
  Case letter_case = Case::kGiven;
  Names null_words;

  As as = As::kGiven;
  // A point, a comma, a space or an apostrophe.
  std::optional<char> thousands;
  std::optional<int> decimals;
  std::vector<Unit> units;
  std::optional<DateOrder> order;
  std::string format;

  // As SQL. Empty for no bound.
  std::string min;
  std::string max;
};

struct DropRule {
  std::string place;
  std::string condition;
  std::string reason;
};

struct Recipe {
  // `name` is for messages. Throws a UsageError that gives the line.
  static Recipe parse(std::string_view text, const std::string& name);

  // The columns that must arrive as text.
  Names spelled_fields() const;
  // The field that is passed on, with its type, as this column. Empty if there is none.
  std::string field_behind(const std::string& column) const;

  // The id, the time and the key, each if it is named.
  struct Role {
    std::string role;
    std::string column;
    std::string place;
  };
  std::vector<Role> roles;
  std::vector<ColumnRecipe> columns;
  // Also keep the fields that no column takes `from`.
  bool keep_rest = false;
  std::vector<DropRule> drops;
  // An earlier load of the table has used it, so a field that these files lack is not a slip.
  bool has_worked = false;
};

}  // namespace footfall
