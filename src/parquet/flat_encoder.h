// Encodes the types that fill nearly every table: text, booleans, doubles, and 32- and 64-bit integers, dates and
// times. It is several times as fast as Arrow's writer, and picks each page's encoding from its values.
#pragma once

#include <optional>
#include <vector>

#include "parquet/chunk.h"
#include "rows/batch.h"

namespace footfall {

// Nothing for any other type.
std::optional<Chunk> encode_flat(const arrow::Field& field, const std::vector<Column>& pieces);

}  // namespace footfall
