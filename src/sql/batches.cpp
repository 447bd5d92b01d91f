#include "sql/batches.h"

#include <arrow/array/array_base.h>
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/ranges.h>

#include <set>
#include <utility>

#include "base/text.h"
#include "sql/quote.h"

namespace footfall::sql {
namespace {

constexpr idx_t kBatchRows = 16384;

bool fits_arrow(const LogicalType& type) {
  switch (const duckdb_type id = duckdb_get_type_id(type.get())) {
    case DUCKDB_TYPE_LIST:
      return fits_arrow(LogicalType(duckdb_list_type_child_type(type.get())));
    case DUCKDB_TYPE_ARRAY:
      return fits_arrow(LogicalType(duckdb_array_type_child_type(type.get())));
    case DUCKDB_TYPE_MAP:
      return fits_arrow(LogicalType(duckdb_map_type_key_type(type.get()))) &&
             fits_arrow(LogicalType(duckdb_map_type_value_type(type.get())));
    case DUCKDB_TYPE_STRUCT:
      for (idx_t i = 0; i < duckdb_struct_type_child_count(type.get()); ++i) {
        if (!fits_arrow(LogicalType(duckdb_struct_type_child_type(type.get(), i)))) return false;
      }
      return true;
    case DUCKDB_TYPE_BIGNUM:
    case DUCKDB_TYPE_BIT:
    case DUCKDB_TYPE_TIME_NS:
    case DUCKDB_TYPE_TIME_TZ:
    case DUCKDB_TYPE_UHUGEINT:
    case DUCKDB_TYPE_UNION:
      return false;
    default:
      // Types that are newer than the header, such as VARIANT, have none of its numbers.
      return id != DUCKDB_TYPE_INVALID && id < DUCKDB_TYPE_TIME_NS;
  }
}

arrow::FieldVector canonical_fields(const arrow::FieldVector& fields);

Type canonical_type(const Type& type) {
  switch (type->id()) {
    case arrow::Type::NA:
    case arrow::Type::DICTIONARY:
    case arrow::Type::LARGE_STRING:
    case arrow::Type::STRING_VIEW:
      return arrow::utf8();
    case arrow::Type::TIMESTAMP:
      return time_type();
    case arrow::Type::LIST:
    case arrow::Type::LARGE_LIST:
    case arrow::Type::FIXED_SIZE_LIST:
      return arrow::list(canonical_type(type->field(0)->type()));
    case arrow::Type::MAP: {
      const auto& map = dynamic_cast<const arrow::MapType&>(*type);
      return arrow::map(canonical_type(map.key_type()), canonical_type(map.item_type()));
    }
    case arrow::Type::STRUCT:
      return arrow::struct_(canonical_fields(type->fields()));
    default:
      return type;
  }
}

arrow::FieldVector canonical_fields(const arrow::FieldVector& fields) {
  arrow::FieldVector canonical;
  for (const auto& field : fields) canonical.push_back(arrow::field(field->name(), canonical_type(field->type())));
  return canonical;
}

// A repeated name gets _2, _3 ..., but never one that another column has.
Names distinct_names(Names names) {
  std::set<std::string> taken;
  std::vector<std::string*> repeats;
  for (std::string& name : names) {
    if (!taken.insert(lower_case(name)).second) repeats.push_back(&name);
  }
  for (std::string* name : repeats) {
    const std::string stem = *name;
    for (int suffix = 2; !taken.insert(lower_case(*name)).second; ++suffix) *name = fmt::format("{}_{}", stem, suffix);
  }
  return names;
}

}  // namespace

std::optional<std::string> with_odd_types_as_text(const Prepared& prepared, const std::string& query) {
  if (duckdb_prepared_statement_type(prepared.get()) != DUCKDB_STATEMENT_TYPE_SELECT) return std::nullopt;
  Names items;
  bool all_fit = true;
  for (idx_t i = 0; i < duckdb_prepared_statement_column_count(prepared.get()); ++i) {
    const bool fits = fits_arrow(LogicalType(duckdb_prepared_statement_column_logical_type(prepared.get(), i)));
    items.push_back(fmt::format("#{}{} AS {}", i + 1, fits ? "" : "::VARCHAR", quote_name(column_name(prepared, i))));
    all_fit &= fits;
  }
  if (all_fit) return std::nullopt;
  return fmt::format("SELECT {} FROM (\n{}\n)", fmt::join(items, ", "), query);
}

BatchReader::BatchReader(Result& result) : result_(result), options_(duckdb_result_get_arrow_options(result.get())) {
  std::vector<LogicalType> owned_types;
  std::vector<duckdb_logical_type> types;
  std::vector<const char*> names;
  for (idx_t i = 0; i < duckdb_column_count(result.get()); ++i) {
    types.push_back(owned_types.emplace_back(duckdb_column_logical_type(result.get(), i)).get());
    names.push_back(duckdb_column_name(result.get(), i));
  }
  ArrowSchema exported{};
  check(duckdb_to_arrow_schema(options_.get(), types.data(), names.data(), names.size(), &exported));
  given_schema_ = value(arrow::ImportSchema(&exported));
  const arrow::Schema canonical(canonical_fields(given_schema_->fields()));
  schema_ = value(canonical.WithNames(distinct_names(canonical.field_names())));
}

void BatchReader::stream(const Sink& sink) {
  bool ended = false;
  const auto next_piece = [&]() -> Piece {
    auto chunks = std::make_shared<std::vector<Chunk>>();
    for (idx_t rows = 0; !ended && rows < kBatchRows;) {
      Chunk chunk = result_.next();
      ended = !chunk;
      if (chunk) rows += duckdb_data_chunk_get_size(chunks->emplace_back(std::move(chunk)).get());
    }
    if (chunks->empty()) return {};
    return [this, &sink, chunks] { return sink(convert(*chunks)); };
  };
  Piece first = next_piece();
  if (!ended) {
    run_in_order([&] { return first ? std::exchange(first, {}) : next_piece(); });
  } else if (const InOrder last_step = first ? first() : InOrder()) {
    // One batch is not worth waking the pool, whose threads would then spin beside DuckDB's.
    last_step();
  }
}

Batch BatchReader::rest() {
  std::vector<Chunk> chunks;
  while (Chunk chunk = result_.next()) chunks.push_back(std::move(chunk));
  return chunks.empty() ? value(arrow::RecordBatch::MakeEmpty(schema_)) : convert(chunks);
}

Batch BatchReader::convert(const std::vector<Chunk>& chunks) const {
  std::vector<Batch> pieces;
  for (const Chunk& chunk : chunks) {
    ArrowArray exported{};
    check(duckdb_data_chunk_to_arrow(options_.get(), chunk.get(), &exported));
    std::vector<Column> columns = value(arrow::ImportRecordBatch(&exported, given_schema_))->columns();
    for (int i = 0; i < schema_->num_fields(); ++i) {
      const arrow::Field& field = *schema_->field(i);
      try {
        columns[i] = cast(columns[i], field.type());
      } catch (const Error& error) {
        throw Error("The column '{}' does not fit {} exactly ({}). Cast it in the query.", excerpt(field.name()),
                    type_name(*field.type()), error.what());
      }
    }
    pieces.push_back(arrow::RecordBatch::Make(schema_, columns[0]->length(), columns));
  }
  return pieces.size() == 1 ? pieces[0] : value(arrow::ConcatenateRecordBatches(pieces));
}

}  // namespace footfall::sql
