// Lets SQL ask whether a row is deleted. Any thread may use it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "sql/connection.h"
#include "store/row_set.h"

namespace footfall::sql {

// The deleted rows of each file that one read_parquet() reads.
using FileMasks = std::shared_ptr<const std::vector<RowSet>>;

class Masks {
 public:
  // This must outlive the connection's database.
  void register_function(const Connection& connection);

  // A condition on that read_parquet() that is true of live rows. It works for as long as the caller keeps `masks`.
  std::string live_condition(const FileMasks& masks);

 private:
  static void is_live(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output);
  FileMasks find(int64_t key);

  std::mutex mutex_;
  std::map<int64_t, FileMasks::weak_type> by_key_;
  int64_t last_key_ = 0;
};

}  // namespace footfall::sql
