// CSV and TSV, as spreadsheets and databases write them. docs/files.md has the rules.
#pragma once

#include "formats/format.h"

namespace footfall {

extern const FormatKind kCsv;

}  // namespace footfall
