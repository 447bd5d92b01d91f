// A log whose layout the user gives as an nginx log_format or an Apache LogFormat.
#pragma once

#include <memory>
#include <string_view>

#include "formats/log/hit_columns.h"

namespace footfall {

// Throws a UsageError if the format string is no use.
std::shared_ptr<const Format> open_custom_log(std::string_view format_string, ClientChoice client);

}  // namespace footfall
