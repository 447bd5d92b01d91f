// A SQL condition for rows that are not stored. It means what it would mean on a table of them.
#pragma once

#include <memory>
#include <string>

#include "sql/database.h"

namespace footfall {

class RowFilter {
 public:
  // A wrong condition throws here. Its subqueries see the snapshot. The database and the job must outlive the filter.
  RowFilter(Database& database, std::shared_ptr<const Snapshot> snapshot, const Schema& schema, const Roles& roles,
            const std::string& condition, Job& job);
  RowFilter(const RowFilter&) = delete;
  RowFilter& operator=(const RowFilter&) = delete;
  ~RowFilter();

  // Those of the schema's columns that the condition reads, in the schema's order.
  const Names& columns() const;
  // A boolean column for a batch that has at least those columns. Many threads may call this at once.
  Column matches(const Batch& batch) const;

 private:
  std::unique_ptr<sql::BatchQuery> query_;
};

}  // namespace footfall
