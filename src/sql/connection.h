// DuckDB's C API with owners and exceptions. Only this layer includes it. A connection is for one thread at a time.
#pragma once

#include <duckdb.h>

#include <memory>
#include <string>
#include <type_traits>

#include "rows/batch.h"

namespace footfall::sql {

template <typename Handle, void (*destroy)(Handle*)>
struct Destroyer {
  void operator()(Handle handle) const { destroy(&handle); }
};
template <typename Handle, void (*destroy)(Handle*)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, destroy>>;

using Chunk = Owned<duckdb_data_chunk, duckdb_destroy_data_chunk>;
using LogicalType = Owned<duckdb_logical_type, duckdb_destroy_logical_type>;
using Prepared = Owned<duckdb_prepared_statement, duckdb_destroy_prepare>;

// Frees the error, and throws it if it is one.
void check(duckdb_error_data error);

std::string column_name(const Prepared& statement, idx_t column);

template <typename T>
T* values_of(duckdb_data_chunk chunk, idx_t column) {
  return static_cast<T*>(duckdb_vector_get_data(duckdb_data_chunk_get_vector(chunk, column)));
}

class Result {
 public:
  // A streamed result is made as it is read, and ends when its connection is next used.
  enum class Delivery : uint8_t { kWhole, kStreamed };

  // The statement must outlive a streamed result.
  Result(const Prepared& statement, Delivery delivery);
  Result(duckdb_connection connection, const std::string& sql);
  Result(const Result&) = delete;
  Result& operator=(const Result&) = delete;
  ~Result();

  duckdb_result* get() { return &result_; }
  // Null at the end.
  Chunk next();

 private:
  Result() = default;
  void throw_if_failed();

  duckdb_result result_{};
  const Prepared* streamed_query_ = nullptr;
};

class Connection {
 public:
  explicit Connection(duckdb_database database);

  duckdb_connection get() const { return connection_.get(); }

  void run(const std::string& sql) const;
  // The first column of the result, which must be text.
  Names texts(const std::string& sql) const;

  // Throws a UsageError if the text does not parse.
  void check_syntax(const std::string& sql) const;
  // Takes one statement. Where DuckDB makes several of it, as it does for PIVOT, all but the last are run.
  Prepared prepare(const std::string& sql) const;

 private:
  Owned<duckdb_connection, duckdb_disconnect> connection_;
};

}  // namespace footfall::sql
