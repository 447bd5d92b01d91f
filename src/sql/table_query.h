// A stored table as a query over its Parquet parts: the live rows, in load order, with the table's columns and types.
#pragma once

#include <string>
#include <vector>

#include "sql/masks.h"
#include "store/snapshot.h"

namespace footfall::sql {

// The BIGINT columns that say where a row lies.
constexpr const char* kPartNumber = "footfall_part_number";
constexpr const char* kRowNumber = "footfall_row_number";

enum class Numbering : uint8_t { kNone, kPartAndRow };

struct TableQuery {
  std::string sql;
  // The SQL works while these live.
  std::vector<FileMasks> masks;
};

// Throws an Error that names a part whose file is missing or has the wrong size.
void check_parts(const Snapshot& snapshot, const Table& table);

TableQuery table_query(const Snapshot& snapshot, const Table& table, Masks& masks, Numbering numbering);

}  // namespace footfall::sql
