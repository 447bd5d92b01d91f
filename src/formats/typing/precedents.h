// The decimal mark and the date order that a table's earlier loads read each column with. They are kept among its
// options, and settle what a later load's own values leave open.
#pragma once

#include "formats/typing/column_plan.h"

namespace footfall {

// The option that the entry with this name takes the place of: decimal-mark or date-order. Empty for any other entry.
std::string_view option_behind_precedent(std::string_view name);

// A column that has been read in two ways has no precedent from then on.
void record_precedents(const ColumnPlan& column, FormatOptions& options);
void follow_precedents(const FormatOptions& options, ColumnTerms& column);

}  // namespace footfall
