#include "rows/batch.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <map>

#include "base/text.h"

namespace footfall {

void ok(const arrow::Status& status) {
  if (!status.ok()) throw Error("{}", status.message());
}

const Type& time_type() {
  static const Type type = arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
  return type;
}

std::string type_name(const arrow::DataType& type) {
  using Id = arrow::Type;
  static const std::map<Id::type, std::string> plain{{Id::STRING, "VARCHAR"},
                                                     {Id::BOOL, "BOOLEAN"},
                                                     {Id::INT8, "TINYINT"},
                                                     {Id::INT16, "SMALLINT"},
                                                     {Id::INT32, "INTEGER"},
                                                     {Id::INT64, "BIGINT"},
                                                     {Id::UINT8, "UTINYINT"},
                                                     {Id::UINT16, "USMALLINT"},
                                                     {Id::UINT32, "UINTEGER"},
                                                     {Id::UINT64, "UBIGINT"},
                                                     {Id::FLOAT, "FLOAT"},
                                                     {Id::DOUBLE, "DOUBLE"},
                                                     {Id::DATE32, "DATE"},
                                                     {Id::TIME64, "TIME"},
                                                     {Id::BINARY, "BLOB"},
                                                     {Id::NA, "NULL"},
                                                     {Id::INTERVAL_MONTH_DAY_NANO, "INTERVAL"}};
  if (const auto found = plain.find(type.id()); found != plain.end()) return found->second;
  switch (type.id()) {
    case Id::TIMESTAMP:
      return dynamic_cast<const arrow::TimestampType&>(type).timezone().empty() ? "TIMESTAMP" : "TIMESTAMPTZ";
    case Id::DECIMAL128: {
      const auto& decimal = dynamic_cast<const arrow::DecimalType&>(type);
      return fmt::format("DECIMAL({},{})", decimal.precision(), decimal.scale());
    }
    case Id::LIST:
      return type_name(*type.field(0)->type()) + "[]";
    case Id::MAP: {
      const auto& map = dynamic_cast<const arrow::MapType&>(type);
      return fmt::format("MAP({}, {})", type_name(*map.key_type()), type_name(*map.item_type()));
    }
    case Id::STRUCT: {
      std::string members;
      for (const auto& field : type.fields()) {
        members += fmt::format("{}{} {}", members.empty() ? "" : ", ", field->name(), type_name(*field->type()));
      }
      return "STRUCT(" + members + ")";
    }
    default:
      return type.ToString();
  }
}

std::optional<int> find_column(const arrow::Schema& schema, std::string_view name) {
  if (const int exact = schema.GetFieldIndex(name); exact >= 0) return exact;
  for (int i = 0; i < schema.num_fields(); ++i) {
    if (same_name(schema.field(i)->name(), name)) return i;
  }
  return std::nullopt;
}

int column_index(const arrow::Schema& schema, std::string_view name) {
  if (const auto index = find_column(schema, name)) return *index;
  throw UsageError("There is no column '{}'. {}", excerpt(name), suggest(name, schema.field_names()));
}

std::string unused_name(const std::string& name, const arrow::FieldVector& fields) {
  std::string unused = name;
  const auto clashes = [&](const auto& field) { return same_name(field->name(), unused); };
  for (int number = 2; std::ranges::any_of(fields, clashes); ++number) unused = fmt::format("{}_{}", name, number);
  return unused;
}

Schema select_fields(const arrow::Schema& schema, const Names& names) {
  arrow::FieldVector fields;
  for (const std::string& name : names) fields.push_back(schema.field(column_index(schema, name)));
  return arrow::schema(std::move(fields));
}

Batch conform(const Batch& batch, const Schema& schema) {
  if (batch->schema() == schema || batch->schema()->Equals(*schema)) return batch;
  std::vector<Column> columns;
  for (const auto& field : schema->fields()) {
    const auto index = find_column(*batch->schema(), field->name());
    columns.push_back(index ? cast(batch->column(*index), field->type())
                            : null_column(field->type(), batch->num_rows()));
  }
  return arrow::RecordBatch::Make(schema, batch->num_rows(), std::move(columns));
}

Column cast(const Column& column, const Type& type) {
  if (column->type()->Equals(*type)) return column;
  if (column->null_count() == column->length()) return null_column(type, column->length());
  return value(arrow::compute::Cast(*column, type));
}

Column null_column(const Type& type, int64_t length) { return value(arrow::MakeArrayOfNull(type, length)); }

Batch filter(const Batch& batch, const Column& keep) {
  return value(arrow::compute::Filter(batch, keep)).record_batch();
}

Column take(const Column& column, const Column& positions) { return value(arrow::compute::Take(*column, *positions)); }

}  // namespace footfall
