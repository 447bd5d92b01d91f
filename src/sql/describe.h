// What a table holds, column by column.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "sql/database.h"

namespace footfall {

// Says how a column of text could be converted.
struct Advice {
  // Whether a column with this value deserves a look at the rest.
  std::function<bool(std::string_view)> is_promising;
  // From the column's name, and its distinct values with their counts, the commonest first.
  std::function<std::optional<std::string>(const std::string&, const Batch&)> recipe_line;
};

// One row a column: column, type, role, nulls, distinct, min, max, commonest, recipe. The counts are exact.
Rows describe_table(Database& database, const std::shared_ptr<const Snapshot>& snapshot, const Table& table,
                    const Advice& advice, Job& job);

}  // namespace footfall
