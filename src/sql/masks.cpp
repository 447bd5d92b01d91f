#include "sql/masks.h"

namespace footfall::sql {
namespace {

constexpr const char* kFunction = "footfall_is_live";

}  // namespace

void Masks::register_function(const Connection& connection) {
  const Owned<duckdb_scalar_function, duckdb_destroy_scalar_function> function(duckdb_create_scalar_function());
  duckdb_scalar_function_set_name(function.get(), kFunction);
  for (const duckdb_type type : {DUCKDB_TYPE_BIGINT, DUCKDB_TYPE_UBIGINT, DUCKDB_TYPE_BIGINT}) {
    duckdb_scalar_function_add_parameter(function.get(), LogicalType(duckdb_create_logical_type(type)).get());
  }
  duckdb_scalar_function_set_return_type(function.get(),
                                         LogicalType(duckdb_create_logical_type(DUCKDB_TYPE_BOOLEAN)).get());
  duckdb_scalar_function_set_extra_info(function.get(), this, nullptr);
  duckdb_scalar_function_set_function(function.get(), is_live);
  if (duckdb_register_scalar_function(connection.get(), function.get()) != DuckDBSuccess) {
    throw Error("DuckDB refused the function {}.", kFunction);
  }
}

std::string Masks::live_condition(const FileMasks& masks) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(by_key_, [](const auto& entry) { return entry.second.expired(); });
  by_key_[++last_key_] = masks;
  return fmt::format("{}({}, file_index, file_row_number)", kFunction, last_key_);
}

FileMasks Masks::find(int64_t key) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : found->second.lock();
}

void Masks::is_live(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
  const idx_t count = duckdb_data_chunk_get_size(input);
  if (count == 0) return;
  auto& self = *static_cast<Masks*>(duckdb_scalar_function_get_extra_info(info));
  const FileMasks masks = self.find(*values_of<int64_t>(input, 0));
  const auto* files = values_of<uint64_t>(input, 1);
  const auto* rows = values_of<uint64_t>(input, 2);
  auto* live = static_cast<bool*>(duckdb_vector_get_data(output));
  for (idx_t i = 0; i < count; ++i) {
    if (!masks || files[i] >= masks->size() || rows[i] >= (*masks)[files[i]].rows()) {
      duckdb_scalar_function_set_error(info, "A mask of deleted rows does not fit its part. Run 'footfall check'.");
      return;
    }
    live[i] = !(*masks)[files[i]].contains(rows[i]);
  }
}

}  // namespace footfall::sql
