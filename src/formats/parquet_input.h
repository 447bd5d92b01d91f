// Users' Parquet files. Structs become columns such as engine.fuel, and types become those that a table has.
#pragma once

#include "formats/format.h"

namespace footfall {

extern const FormatKind kParquet;

}  // namespace footfall
