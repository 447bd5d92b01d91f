#include "sql/batch_query.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <atomic>

#include "sql/batch_scan.h"
#include "sql/tokens.h"

namespace footfall::sql {

// The results of an expression's subqueries, which would otherwise be run again for every batch.
class BatchQuery::StoredSubqueries : public Interface {
 public:
  explicit StoredSubqueries(const Connection& connection) : connection_(connection) {}

  ~StoredSubqueries() override {
    try {
      for (const std::string& table : tables_) connection_.run("DROP TABLE " + table);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a cancelled job leaves them until the engine closes.
    }
  }

  // A query that gives the same rows.
  std::string store(const std::string& query) {
    static std::atomic<uint64_t> count = 0;
    const std::string table = fmt::format("memory.main.footfall_subquery_{}", ++count);
    try {
      connection_.run(fmt::format("CREATE TABLE {} AS {}", table, query));
    } catch (const UsageError&) {
      // It refers to the row that is at hand.
      return query;
    }
    tables_.push_back(table);
    return "FROM " + table;
  }

 private:
  const Connection& connection_;
  Names tables_;
};

BatchQuery::BatchQuery(Engine& engine, std::shared_ptr<const Snapshot> snapshot, const Schema& schema,
                       const Roles& roles, const std::string& expression, Session::Around statement, Job& job)
    : engine_(engine),
      snapshot_(std::move(snapshot)),
      subject_{{.schema = schema, .roles = roles}, "source"},
      statement_(std::move(statement)),
      job_(job),
      owner_(engine, snapshot_, job),
      subqueries_(std::make_unique<StoredSubqueries>(owner_.connection())) {
  engine.extend_once([&] { register_batch_scan(owner_.connection()); });
  const BatchOffer offer(owner_.connection(), schema, value(arrow::RecordBatch::MakeEmpty(schema)));
  const std::string bound = owner_.prepare_expression(statement_, subject_, expression).sql;
  expression_ = replace_inner_queries(bound, [&](const std::string& query) { return subqueries_->store(query); });

  // A run over no rows shows which columns are read.
  const Result trial(owner_.prepare_expression(statement_, subject_, expression_).prepared, Result::Delivery::kWhole);
  for (int i = 0; i < schema->num_fields(); ++i) {
    if (offer.used[i]) columns_.push_back(schema->field(i)->name());
  }
}

BatchQuery::~BatchQuery() = default;

void BatchQuery::run(const Batch& batch, const std::function<void(Result&)>& read) {
  job_.stop_if_cancelled();
  std::unique_ptr<Lane> lane = take_lane();
  {
    const BatchOffer offer(lane->session.connection(), subject_.schema, batch);
    if (!lane->statement)
      lane->statement = lane->session.prepare_expression(statement_, subject_, expression_).prepared;
    Result result(lane->statement, Result::Delivery::kWhole);
    read(result);
  }
  const std::scoped_lock lock(mutex_);
  idle_lanes_.push_back(std::move(lane));
}

std::unique_ptr<BatchQuery::Lane> BatchQuery::take_lane() {
  const std::scoped_lock lock(mutex_);
  if (idle_lanes_.empty()) return std::make_unique<Lane>(Session(engine_, snapshot_, job_));
  std::unique_ptr<Lane> lane = std::move(idle_lanes_.back());
  idle_lanes_.pop_back();
  return lane;
}

}  // namespace footfall::sql
