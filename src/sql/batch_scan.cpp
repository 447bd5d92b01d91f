#include "sql/batch_scan.h"

#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <numeric>

#include "sql/table_query.h"

namespace footfall::sql {
namespace {

thread_local BatchOffer* current_offer = nullptr;

BatchOffer& offer() {
  if (current_offer == nullptr) throw Error("{} is not for use in queries.", kBatchScan);
  return *current_offer;
}

// Makes DuckDB's chunks of batches that have one schema.
class Importer {
 public:
  Importer(const Connection& connection, const arrow::Schema& schema) : connection_(connection) {
    ArrowSchema exported{};
    ok(arrow::ExportSchema(schema, &exported));
    duckdb_error_data error = duckdb_schema_from_arrow(connection.get(), &exported, std::out_ptr(types_));
    exported.release(&exported);
    check(error);
  }

  // The chunk points into the batch's buffers.
  Chunk import(const arrow::RecordBatch& batch) const {
    ArrowArray exported{};
    ok(arrow::ExportRecordBatch(batch, &exported));
    // DuckDB would tie the whole array's life to its first column, so it gets a copy that owns nothing.
    ArrowArray lent = exported;
    lent.release = [](ArrowArray* array) { array->release = nullptr; };
    Chunk chunk;
    duckdb_error_data error = duckdb_data_chunk_from_arrow(connection_.get(), &lent, types_.get(), std::out_ptr(chunk));
    exported.release(&exported);
    check(error);
    return chunk;
  }

 private:
  const Connection& connection_;
  Owned<duckdb_arrow_converted_schema, duckdb_destroy_arrow_converted_schema> types_;
};

struct Scan {
  // The wanted columns, and where each goes in the output.
  Batch batch;
  std::vector<idx_t> places;
  std::optional<idx_t> row_number_place;
  Importer importer;
  int64_t next_row = 0;
};

void bind(duckdb_bind_info info) {
  const Schema& schema = offer().schema;
  const Batch empty = value(arrow::RecordBatch::MakeEmpty(schema));
  const Chunk chunk = Importer(offer().connection, *schema).import(*empty);
  for (int i = 0; i < schema->num_fields(); ++i) {
    const LogicalType type(duckdb_vector_get_column_type(duckdb_data_chunk_get_vector(chunk.get(), i)));
    duckdb_bind_add_result_column(info, schema->field(i)->name().c_str(), type.get());
  }
  duckdb_bind_add_result_column(info, kRowNumber, LogicalType(duckdb_create_logical_type(DUCKDB_TYPE_BIGINT)).get());
}

void start(duckdb_init_info info) {
  arrow::FieldVector fields;
  std::vector<idx_t> places;
  std::optional<idx_t> row_number_place;
  for (idx_t place = 0; place < duckdb_init_get_column_count(info); ++place) {
    const idx_t column = duckdb_init_get_column_index(info, place);
    if (column >= offer().used.size()) {
      row_number_place = place;
      continue;
    }
    offer().used[column] = true;
    fields.push_back(offer().schema->field(static_cast<int>(column)));
    places.push_back(place);
  }
  const Schema wanted = arrow::schema(std::move(fields));
  auto* scan = new Scan{conform(offer().batch, wanted), places, row_number_place, {offer().connection, *wanted}};
  duckdb_init_set_init_data(info, scan, [](void* ended) { delete static_cast<Scan*>(ended); });
}

void read(duckdb_function_info info, duckdb_data_chunk output) {
  Scan& scan = *static_cast<Scan*>(duckdb_function_get_init_data(info));
  const int64_t rows = std::min<int64_t>(scan.batch->num_rows() - scan.next_row, duckdb_vector_size());
  duckdb_data_chunk_set_size(output, rows);
  if (rows == 0) return;
  const Chunk chunk = scan.importer.import(*scan.batch->Slice(scan.next_row, rows));
  for (size_t i = 0; i < scan.places.size(); ++i) {
    duckdb_vector_reference_vector(duckdb_data_chunk_get_vector(output, scan.places[i]),
                                   duckdb_data_chunk_get_vector(chunk.get(), i));
  }
  if (scan.row_number_place) {
    auto* numbers = values_of<int64_t>(output, *scan.row_number_place);
    std::iota(numbers, numbers + rows, scan.next_row);
  }
  scan.next_row += rows;
}

// No exception may pass through the C API.
template <auto step, auto report>
void guarded(auto info, auto... arguments) {
  try {
    step(info, arguments...);
  } catch (const std::exception& error) {
    report(info, error.what());
  }
}

}  // namespace

void register_batch_scan(const Connection& connection) {
  const Owned<duckdb_table_function, duckdb_destroy_table_function> function(duckdb_create_table_function());
  duckdb_table_function_set_name(function.get(), "footfall_batch");
  duckdb_table_function_supports_projection_pushdown(function.get(), true);
  duckdb_table_function_set_bind(function.get(), guarded<bind, duckdb_bind_set_error>);
  duckdb_table_function_set_init(function.get(), guarded<start, duckdb_init_set_error>);
  duckdb_table_function_set_function(function.get(), guarded<read, duckdb_function_set_error>);
  if (duckdb_register_table_function(connection.get(), function.get()) != DuckDBSuccess) {
    throw Error("DuckDB refused the function {}.", kBatchScan);
  }
}

BatchOffer::BatchOffer(const Connection& its_connection, Schema its_schema, Batch its_batch)
    : connection(its_connection),
      schema(std::move(its_schema)),
      batch(std::move(its_batch)),
      used(schema->num_fields()) {
  current_offer = this;
}

BatchOffer::~BatchOffer() { current_offer = nullptr; }

}  // namespace footfall::sql
