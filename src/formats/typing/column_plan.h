// Settles one column's type from its evidence. docs/files.md has the rules.
#pragma once

#include <optional>
#include <string>

#include "formats/typing/dates.h"
#include "formats/typing/evidence.h"
#include "formats/typing/numbers.h"

namespace footfall {

// What is known of a column beside its values.
struct ColumnTerms {
  std::string name;
  bool is_text = false;
  bool is_time = false;
  // As in a comma-separated file.
  bool implies_decimal_point = false;
  // In the table that the rows will join. Null if it has no such column.
  Type stored;
  // For where the values leave it open.
  std::optional<DecimalMark> mark;
  std::optional<DateOrder> order;
};

struct ColumnPlan {
  Type type() const;

  ColumnTerms terms;
  // Of the values, also in a column of lists.
  Type value_type;
  bool is_list = false;

  // Where one is unset, only values that don't depend on it fit.
  std::optional<DecimalMark> mark;
  std::optional<DateOrder> order;
  // Values that may be codes fit.
  bool is_quantity = false;
  // The time column's numbers are like 20240305, not epochs.
  bool compact = false;
  // Set for text that further values could still prove to be something else.
  std::optional<Evidence> open_case;

  // Why the column can't be read, and what the user should know if it is. Both may be empty.
  std::string fault;
  std::string remark;
};

ColumnPlan plan_column(const Evidence& evidence, const ColumnTerms& terms);

// The decimal mark that a column of numbers can only have.
std::optional<DecimalMark> proven_mark(const Evidence& evidence);

}  // namespace footfall
