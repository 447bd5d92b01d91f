// Makes any column the id or the time.
#pragma once

#include "base/time.h"
#include "rows/rows.h"

namespace footfall {

// `chosen` spelled as `schema` spells it, with `usual` where nothing is chosen. Throws UsageError.
Roles choose_roles(const arrow::Schema& schema, const Roles& usual, const Roles& chosen);

// Epoch seconds, milliseconds or microseconds, by its size; an int64_t or a double. The Error for a larger one names
// `column`.
template <typename Number>
Micros epoch_time(Number number, const std::string& column);

// The schema with the id as text and the time as an instant. Throws a UsageError if a column can't be one.
Schema with_roles(const arrow::Schema& schema, const Roles& roles);
// Converts the batch likewise. A numeric time is epoch seconds, milliseconds or microseconds, by its size.
Batch with_roles(const Batch& batch, const Roles& roles);
Rows with_roles(Rows rows, const Roles& roles);

}  // namespace footfall
