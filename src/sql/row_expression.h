// A SQL expression for rows that are not stored, with one value for each. It is to a column what RowFilter is to WHERE.
#pragma once

#include <memory>
#include <string>

#include "sql/database.h"

namespace footfall {

class RowExpression {
 public:
  // A wrong expression throws here. Its subqueries see the snapshot. The database and the job must outlive this.
  RowExpression(Database& database, const std::shared_ptr<const Snapshot>& snapshot, const Schema& schema,
                const std::string& expression, Job& job);
  RowExpression(const RowExpression&) = delete;
  RowExpression& operator=(const RowExpression&) = delete;
  ~RowExpression();

  const Type& type() const { return type_; }
  // Those of the schema's columns that it reads, in the schema's order.
  const Names& columns() const;
  // For a batch that has at least those columns. Many threads may call this at once.
  Column values(const Batch& batch) const;

 private:
  std::unique_ptr<sql::BatchQuery> query_;
  Type type_;
};

}  // namespace footfall
