#include "sql/row_expression.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "sql/batch_query.h"
#include "sql/batch_scan.h"
#include "sql/batches.h"
#include "sql/table_query.h"
#include "sql/tokens.h"

namespace footfall {

RowExpression::RowExpression(Database& database, const std::shared_ptr<const Snapshot>& snapshot, const Schema& schema,
                             const std::string& expression, Job& job) {
  const auto bind = [&](const sql::Session::Around& statement) {
    query_ = std::make_unique<sql::BatchQuery>(*database.threadless_engine_, snapshot, schema, Roles{}, expression,
                                               statement, job);
    query_->run(value(arrow::RecordBatch::MakeEmpty(schema)), [&](sql::Result& result) {
      const Schema given = sql::BatchReader(result).schema();
      if (given->num_fields() != 1) throw UsageError("The expression must give one column.");
      type_ = given->field(0)->type();
    });
  };
  // WHERE refuses what has no one value a row: aggregates, windows and unnest.
  bind([](const std::string& it) {
    return fmt::format("SELECT 1 FROM {} AS source WHERE {} IS NULL", sql::kBatchScan, it);
  });
  // Only a subquery's join can change the order.
  const bool joins =
      std::ranges::any_of(sql::tokenize(expression), [](auto& word) { return word.is_any({"select", "from", "in"}); });
  bind([order = joins ? fmt::format("ORDER BY {}", sql::kRowNumber) : ""](const std::string& it) {
    return fmt::format("SELECT {} FROM {} AS source {}", it, sql::kBatchScan, order);
  });
}

RowExpression::~RowExpression() = default;

const Names& RowExpression::columns() const { return query_->columns(); }

Column RowExpression::values(const Batch& batch) const {
  Column column;
  query_->run(batch, [&](sql::Result& result) { column = sql::BatchReader(result).rest()->column(0); });
  return column;
}

}  // namespace footfall
