// A trimmed value as a planned type holds it. Nothing if it would not hold it exactly.
#pragma once

#include <optional>

#include "formats/typing/column_plan.h"

namespace footfall {

std::optional<int64_t> as_integer(const Value& value, const ColumnPlan& plan);
// Times ten to the power of the type's scale.
std::optional<__int128_t> as_decimal(const Value& value, const ColumnPlan& plan);
std::optional<double> as_double(const Value& value, const ColumnPlan& plan);
std::optional<bool> as_boolean(const Value& value, const ColumnPlan& plan);
// Days since 1970.
std::optional<int32_t> as_date(const Value& value, const ColumnPlan& plan);
std::optional<Micros> as_time(const Value& value, const ColumnPlan& plan);

}  // namespace footfall
