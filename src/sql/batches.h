// DuckDB's results as Arrow batches of our own types.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rows/rows.h"
#include "sql/connection.h"

namespace footfall::sql {

// If the query has columns that Arrow cannot hold exactly, such as UHUGEINT or BIT: a query that gives them as text.
std::optional<std::string> with_odd_types_as_text(const Prepared& prepared, const std::string& query);

class BatchReader {
 public:
  // The result must outlive the reader.
  explicit BatchReader(Result& result);

  const Schema& schema() const { return schema_; }
  void stream(const Sink& sink);
  // All that is unread, on this thread.
  Batch rest();

 private:
  Batch convert(const std::vector<Chunk>& chunks) const;

  Result& result_;
  Owned<duckdb_arrow_options, duckdb_destroy_arrow_options> options_;
  // As DuckDB gives it, and as we do.
  Schema given_schema_;
  Schema schema_;
};

}  // namespace footfall::sql
