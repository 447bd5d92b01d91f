// Encodes a column of any type with Arrow's own writer.
#pragma once

#include <memory>
#include <vector>

#include "parquet/chunk.h"
#include "rows/batch.h"

namespace parquet {
class FileMetaData;
}

namespace footfall {

// The footer of a file that has this schema and no rows. Throws an Error that names a column Parquet cannot hold.
std::shared_ptr<parquet::FileMetaData> empty_footer(const Schema& schema);

// One chunk for each leaf of the field's type.
std::vector<Chunk> encode_with_arrow(const std::shared_ptr<arrow::Field>& field, const std::vector<Column>& pieces);

}  // namespace footfall
