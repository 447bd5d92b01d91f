// Times as web servers write them: 05/Mar/2024:10:00:01 +0000, ISO 8601, or a number since the epoch in seconds,
// milliseconds or microseconds. Seconds may have a fraction. A time without a zone is UTC.
#pragma once

#include <optional>
#include <string_view>

#include "base/time.h"

namespace footfall {

// Reads the time at the start of `text`, and moves past it if there is one.
std::optional<Micros> take_log_time(std::string_view& text);
// The whole text must be a time.
std::optional<Micros> parse_log_time(std::string_view text);

}  // namespace footfall
