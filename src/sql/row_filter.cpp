#include "sql/row_filter.h"

#include <arrow/array/array_primitive.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/util/bit_util.h>

#include <atomic>
#include <mutex>

#include "sql/batch_scan.h"
#include "sql/session.h"
#include "sql/table_query.h"
#include "sql/tokens.h"

namespace footfall {
namespace {

using sql::Result;

std::string row_numbers() { return fmt::format("SELECT {} FROM {}", sql::kRowNumber, sql::kBatchScan); }

// The results of a condition's subqueries, which would otherwise be run again for every batch.
class StoredSubqueries : public Interface {
 public:
  explicit StoredSubqueries(const sql::Connection& connection) : connection_(connection) {}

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
      // It refers to the row that is being tested.
      return query;
    }
    tables_.push_back(table);
    return "FROM " + table;
  }

 private:
  const sql::Connection& connection_;
  Names tables_;
};

}  // namespace

class RowFilter::Impl {
 public:
  Impl(sql::Engine& engine, std::shared_ptr<const Snapshot> snapshot, Table subject, const std::string& condition,
       Job& job)
      : engine_(engine),
        snapshot_(std::move(snapshot)),
        subject_(std::move(subject)),
        job_(job),
        owner_(engine, snapshot_, job),
        subqueries_(owner_.connection()) {
    engine.extend_once([&] { sql::register_batch_scan(owner_.connection()); });
    const Schema& schema = subject_.schema;
    const sql::BatchOffer offer(owner_.connection(), schema, value(arrow::RecordBatch::MakeEmpty(schema)));
    const std::string bound = owner_.prepare_filter(row_numbers(), subject_, condition).sql;
    condition_ = sql::replace_inner_queries(bound, [&](const std::string& query) { return subqueries_.store(query); });

    // A run over no rows shows which columns are read.
    const Result trial(owner_.prepare_filter(row_numbers(), subject_, condition_).prepared, Result::Delivery::kWhole);
    for (int i = 0; i < schema->num_fields(); ++i) {
      if (offer.used[i]) columns_.push_back(schema->field(i)->name());
    }
  }

  const Names& columns() const { return columns_; }

  Column matches(const Batch& batch) {
    job_.stop_if_cancelled();
    std::unique_ptr<Lane> lane = take_lane();
    Column matched = matches(batch, *lane);
    const std::scoped_lock lock(mutex_);
    idle_lanes_.push_back(std::move(lane));
    return matched;
  }

 private:
  // What one thread needs to test a batch.
  struct Lane {
    sql::Session session;
    sql::Prepared statement;
  };

  std::unique_ptr<Lane> take_lane() {
    const std::scoped_lock lock(mutex_);
    if (idle_lanes_.empty()) return std::make_unique<Lane>(sql::Session(engine_, snapshot_, job_));
    std::unique_ptr<Lane> lane = std::move(idle_lanes_.back());
    idle_lanes_.pop_back();
    return lane;
  }

  Column matches(const Batch& batch, Lane& lane) const {
    const sql::BatchOffer offer(lane.session.connection(), subject_.schema, batch);
    if (!lane.statement) lane.statement = lane.session.prepare_filter(row_numbers(), subject_, condition_).prepared;
    const std::shared_ptr<arrow::Buffer> bits = value(arrow::AllocateEmptyBitmap(batch->num_rows()));
    uint8_t* matched = bits->mutable_data();
    Result result(lane.statement, Result::Delivery::kWhole);
    while (const sql::Chunk chunk = result.next()) {
      const std::span rows(sql::values_of<int64_t>(chunk.get(), 0), duckdb_data_chunk_get_size(chunk.get()));
      for (const int64_t row : rows) arrow::bit_util::SetBit(matched, row);
    }
    return std::make_shared<arrow::BooleanArray>(batch->num_rows(), bits);
  }

  sql::Engine& engine_;
  std::shared_ptr<const Snapshot> snapshot_;
  Table subject_;
  Job& job_;
  sql::Session owner_;
  StoredSubqueries subqueries_;
  std::string condition_;
  Names columns_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Lane>> idle_lanes_;
};

RowFilter::RowFilter(Database& database, std::shared_ptr<const Snapshot> snapshot, const Schema& schema,
                     const Roles& roles, const std::string& condition, Job& job)
    : impl_(std::make_unique<Impl>(*database.threadless_engine_, std::move(snapshot),
                                   Table{{.schema = schema, .roles = roles}, "source"}, condition, job)) {}

RowFilter::~RowFilter() = default;

const Names& RowFilter::columns() const { return impl_->columns(); }

Column RowFilter::matches(const Batch& batch) const { return impl_->matches(batch); }

}  // namespace footfall
