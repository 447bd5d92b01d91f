// SQL over a store, by DuckDB, which opens at first use and keeps what it has learnt of the parts. Any thread may call
// any method. SQL that cannot be parsed or bound is a UsageError; a failure while it runs is an Error.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/job.h"
#include "rows/rows.h"
#include "store/snapshot.h"

namespace footfall {

namespace sql {
class BatchQuery;
class Engine;
}  // namespace sql

class Database {
 public:
  Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // Runs the statements and gives the last one's result, which has no columns if it is not rows. The Database and the
  // job must outlive the result.
  Rows query(std::shared_ptr<const Snapshot> snapshot, const std::string& sql, Job& job);

  // For each of the table's parts, the live rows for which the condition is true.
  std::vector<RowSet> matching_rows(const std::shared_ptr<const Snapshot>& snapshot, const Table& table,
                                    const std::string& condition, Job& job);

  // SQL's keywords and the names of its functions.
  Names keywords();

 private:
  friend class RowExpression;
  friend class RowFilter;
  std::unique_ptr<sql::Engine> engine_;
  // Has no threads of its own, for callers that bring theirs.
  std::unique_ptr<sql::Engine> threadless_engine_;
};

}  // namespace footfall
