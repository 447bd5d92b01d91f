#include "rows/roles.h"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include <cmath>

#include "base/text.h"
#include "base/time.h"
#include "rows/builders.h"

namespace footfall {
namespace {

bool is_number(const arrow::DataType& type) { return arrow::is_numeric(type.id()) || arrow::is_decimal(type.id()); }

template <typename Array>
Column epoch_times(const Column& column, const std::string& name) {
  const Array numbers(cast(column, arrow::TypeTraits<typename Array::TypeClass>::type_singleton())->data());
  NumberBuilder<Micros> times(time_type(), numbers.length());
  for (int64_t row = 0; row < numbers.length(); ++row) {
    if (numbers.IsNull(row)) {
      times.add_null();
    } else {
      times.add(epoch_time(numbers.Value(row), name));
    }
  }
  return times.finish();
}

}  // namespace

// 10^11 seconds is the year 5138, and as many milliseconds is 1973.
template <typename Number>
Micros epoch_time(Number number, const std::string& column) {
  const double size = std::abs(static_cast<double>(number));
  if (!(size < 1e17)) {
    throw Error("The time column '{}' holds {}, which is not epoch seconds, milliseconds or microseconds.", column,
                number);
  }
  Micros unit = 1;
  if (size < 1e14) unit = size < 1e11 ? kSecond : kMillisecond;
  const auto whole = static_cast<Micros>(number);
  return (whole * unit) + std::llround(static_cast<double>(number - whole) * static_cast<double>(unit));
}

template Micros epoch_time(int64_t, const std::string&);
template Micros epoch_time(double, const std::string&);

Roles choose_roles(const arrow::Schema& schema, const Roles& usual, const Roles& chosen) {
  const auto pick = [&](const std::string& wanted, const std::string& otherwise) {
    return wanted.empty() ? otherwise : schema.field(column_index(schema, wanted))->name();
  };
  Roles roles{.id = pick(chosen.id, usual.id), .time = pick(chosen.time, usual.time)};
  if (!roles.id.empty() && roles.id == roles.time) {
    throw UsageError("The column '{}' can't be both the id and the time.", roles.id);
  }
  return roles;
}

Schema with_roles(const arrow::Schema& schema, const Roles& roles) {
  arrow::FieldVector fields = schema.fields();
  for (auto& field : fields) {
    const arrow::DataType& type = *field->type();
    if (same_name(field->name(), roles.id) && !roles.id.empty()) {
      if (arrow::is_nested(type.id())) {
        throw UsageError("The column '{}' is {}, so it can't be the id.", field->name(), type_name(type));
      }
      field = field->WithType(arrow::utf8());
    } else if (same_name(field->name(), roles.time) && !roles.time.empty()) {
      const auto id = type.id();
      if (!is_number(type) && id != arrow::Type::TIMESTAMP && id != arrow::Type::DATE32 && id != arrow::Type::NA) {
        throw UsageError("The column '{}' is {}, so it can't be the time.", field->name(), type_name(type));
      }
      field = field->WithType(time_type());
    }
  }
  return arrow::schema(std::move(fields));
}

Batch with_roles(const Batch& batch, const Roles& roles) {
  Batch converted = batch;
  const auto time = roles.time.empty() ? std::nullopt : find_column(*batch->schema(), roles.time);
  if (time && is_number(*batch->column(*time)->type())) {
    const Column numbers = batch->column(*time);
    const Column times = arrow::is_integer(numbers->type_id()) ? epoch_times<arrow::Int64Array>(numbers, roles.time)
                                                               : epoch_times<arrow::DoubleArray>(numbers, roles.time);
    converted = value(batch->SetColumn(*time, arrow::field(batch->column_name(*time), time_type()), times));
  }
  return conform(converted, with_roles(*batch->schema(), roles));
}

Rows with_roles(Rows rows, const Roles& roles) {
  rows.sorted_by_id = rows.sorted_by_id && rows.roles.id == roles.id;
  rows.roles = roles;
  const Schema schema = with_roles(*rows.schema, roles);
  if (schema->Equals(*rows.schema)) return rows;
  return transform(std::move(rows), schema, [roles](const Batch& batch) { return with_roles(batch, roles); });
}

}  // namespace footfall
