// The names and types of a load's columns, settled from a survey, the options and the table that the rows will join.
#pragma once

#include <vector>

#include "formats/typing/column_plan.h"
#include "formats/typing/survey.h"

namespace footfall {

struct PlanTerms {
  // Reads date-order, decimal-mark, text and the table's precedents.
  FormatOptions options;
  // The id is read as text, and the time as an instant. Either may name no column.
  Roles roles;
  // Null if there is no table.
  Schema stored;
  bool implies_decimal_point = true;
  // Beside those of the option.
  Names text_columns;
};

class Plan {
 public:
  Plan(const Survey& survey, const PlanTerms& terms);

  // In the order of the schema. After its columns come those that it leaves out: objects that are sometimes null.
  const std::vector<ColumnPlan>& columns() const { return columns_; }
  const Schema& schema() const { return schema_; }
  const Folding& folding() const { return folding_; }
  // The column for what a format calls `key`.
  std::optional<size_t> find(std::string_view key) const;

  // Throws a Misfit if one of these columns can't be read. Those that the plan lacks are passed over.
  void check(const arrow::Schema& wanted) const;
  // What the user should know about them.
  Names remarks(const arrow::Schema& wanted) const;

 private:
  Folding folding_;
  Interner keys_;
  std::vector<ColumnPlan> columns_;
  Schema schema_;
};

// Gives each key a name that no other has in any letter case, and the one that it has in `stored`, which may be null.
Names column_names(const Names& keys, const Schema& stored);
// The message for a key that gets another name.
std::string renaming(std::string_view key, std::string_view name);

}  // namespace footfall
