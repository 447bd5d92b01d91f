// Finds the columns and types that hold two sets of rows exactly.
#pragma once

#include <string_view>

#include "rows/batch.h"

namespace footfall {

// A DECIMAL with room for so many digits before and after the point. Null if there is none.
Type decimal_type(int whole_digits, int scale);

// Null if there is no such type.
Type common_type(const Type& a, const Type& b);

// The columns of `first`, widened where `later` needs it, then those that only `later` has. `what` names the owner
// of `later` in the Error for a column that cannot hold both.
Schema widen(const arrow::Schema& first, const arrow::Schema& later, std::string_view what);

}  // namespace footfall
