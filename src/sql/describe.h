// What a table holds, column by column.
#pragma once

#include <memory>

#include "sql/database.h"

namespace footfall {

// One row a column: column, type, role, nulls, distinct, min, max, commonest. The counts are exact.
Rows describe_table(Database& database, const std::shared_ptr<const Snapshot>& snapshot, const Table& table, Job& job);

}  // namespace footfall
