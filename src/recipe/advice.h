// Spots text that is money, a measure or a date.
#pragma once

#include <optional>
#include <string>

#include "rows/batch.h"

namespace footfall {

// Whether it reads as one of those, taken alone.
bool may_be_convertible(std::string_view text);

// The line of a recipe that would convert the column, if most of it can be. `counts` has each distinct value, and how
// often it occurs, the commonest first.
std::optional<std::string> recipe_line(const std::string& column, const Batch& counts);

}  // namespace footfall
