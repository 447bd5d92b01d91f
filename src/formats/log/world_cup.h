// The binary logs of the 1998 World Cup web site, with the columns of an access log, `object` and `server`. The option
// "objects" names the file that gives each object's path; the default is object_mappings.sort beside the log.
#pragma once

#include "formats/format.h"

namespace footfall {

extern const FormatKind kWorldCup;

}  // namespace footfall
