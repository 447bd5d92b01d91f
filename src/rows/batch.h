// Arrow record batches, the form in which rows pass between layers. Text is plain utf8 and always valid; a time is
// timestamp[us, UTC]; no column is dictionary-encoded. A batch may be a slice of a larger one.
#pragma once

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace footfall {

using Batch = std::shared_ptr<arrow::RecordBatch>;
using Column = std::shared_ptr<arrow::Array>;
using Schema = std::shared_ptr<arrow::Schema>;
using Type = std::shared_ptr<arrow::DataType>;
using Names = std::vector<std::string>;

// These two turn Arrow's failures into ours.
void ok(const arrow::Status& status);
template <typename T>
T value(arrow::Result<T> result) {
  ok(result.status());
  return result.MoveValueUnsafe();
}

const Type& time_type();
// As SQL spells it: VARCHAR, BIGINT, TIMESTAMPTZ, VARCHAR[] ...
std::string type_name(const arrow::DataType& type);

// Names ignore case, as they do in SQL.
std::optional<int> find_column(const arrow::Schema& schema, std::string_view name);
// Throws a UsageError that suggests the nearest name.
int column_index(const arrow::Schema& schema, std::string_view name);
// `name`, or the first of name_2, name_3 ... that no field has in any letter case.
std::string unused_name(const std::string& name, const arrow::FieldVector& fields);
// The named fields, in the order of `names`.
Schema select_fields(const arrow::Schema& schema, const Names& names);

// The batch with exactly the columns of `schema`: those it lacks are null and narrower ones are widened.
Batch conform(const Batch& batch, const Schema& schema);
Column cast(const Column& column, const Type& type);
Column null_column(const Type& type, int64_t length);
// `keep` is a boolean column, in which null means false.
Batch filter(const Batch& batch, const Column& keep);
// A null position gives a null.
Column take(const Column& column, const Column& positions);

}  // namespace footfall
