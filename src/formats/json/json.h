// JSON records, however they lie in the file: in lines, one after another, in an array, or in an API's wrapper.
#pragma once

#include "formats/format.h"

namespace footfall {

extern const FormatKind kJson;
// Pushshift's dumps of comments and submissions.
extern const FormatKind kReddit;
// An access log that nginx wrote as JSON. It has the columns of any access log, and then its other keys.
extern const FormatKind kJsonLog;

}  // namespace footfall
