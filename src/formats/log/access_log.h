// Web servers' access logs: the common and combined layouts and their usual variants, mixed at will, or the layout
// that the option "log-format" gives. The option "client" is `peer` or `forwarded`. See docs/log-formats.md.
#pragma once

#include "formats/format.h"

namespace footfall {

extern const FormatKind kAccessLog;

}  // namespace footfall
