#include "sql/row_filter.h"

#include <arrow/array/array_primitive.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/util/bit_util.h>

#include "sql/batch_query.h"
#include "sql/batch_scan.h"
#include "sql/table_query.h"

namespace footfall {
namespace {

std::string matching_row_numbers(const std::string& condition) {
  return fmt::format("SELECT {} FROM {} AS source WHERE {}", sql::kRowNumber, sql::kBatchScan, condition);
}

}  // namespace

RowFilter::RowFilter(Database& database, std::shared_ptr<const Snapshot> snapshot, const Schema& schema,
                     const Roles& roles, const std::string& condition, Job& job)
    : query_(std::make_unique<sql::BatchQuery>(*database.threadless_engine_, std::move(snapshot), schema, roles,
                                               condition, matching_row_numbers, job)) {}

RowFilter::~RowFilter() = default;

const Names& RowFilter::columns() const { return query_->columns(); }

Column RowFilter::matches(const Batch& batch) const {
  const std::shared_ptr<arrow::Buffer> bits = value(arrow::AllocateEmptyBitmap(batch->num_rows()));
  query_->run(batch, [matched = bits->mutable_data()](sql::Result& result) {
    while (const sql::Chunk chunk = result.next()) {
      const std::span rows(sql::values_of<int64_t>(chunk.get(), 0), duckdb_data_chunk_get_size(chunk.get()));
      for (const int64_t row : rows) arrow::bit_util::SetBit(matched, row);
    }
  });
  return std::make_shared<arrow::BooleanArray>(batch->num_rows(), bits);
}

}  // namespace footfall
