// A table function through which DuckDB reads an Arrow batch. It is for an engine without threads of its own, because
// what it reads is the batch that the calling thread has on offer.
#pragma once

#include <vector>

#include "sql/connection.h"

namespace footfall::sql {

// Has the batch's columns, and kRowNumber.
constexpr const char* kBatchScan = "footfall_batch()";

void register_batch_scan(const Connection& connection);

// While this lives, the scans that its thread binds have the columns of `schema`, and those that it runs read `batch`,
// which needs only the columns that are used.
struct BatchOffer {
  BatchOffer(const Connection& its_connection, Schema its_schema, Batch its_batch);
  BatchOffer(const BatchOffer&) = delete;
  BatchOffer& operator=(const BatchOffer&) = delete;
  ~BatchOffer();

  const Connection& connection;
  Schema schema;
  Batch batch;
  // By position in the schema: whether a scan has asked for the column.
  std::vector<bool> used;
};

}  // namespace footfall::sql
