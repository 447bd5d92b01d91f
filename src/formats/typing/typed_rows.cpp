#include "formats/typing/typed_rows.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "base/text.h"

namespace footfall {

TypedRows::TypedRows(const Plan& plan, Schema wanted)
    : plan_(plan),
      wanted_(std::move(wanted)),
      wants_all_(wanted_->num_fields() >= plan.schema()->num_fields()),
      columns_(plan.columns().size()) {
  for (const auto& field : wanted_->fields()) {
    const int place = column_index(*plan.schema(), field->name());
    if (!columns_[place]) columns_[place] = make_typed_column(plan.columns()[place]);
    outputs_.push_back(columns_[place].get());
  }
  // These refuse any value.
  for (size_t i = plan.schema()->num_fields(); wants_all_ && i < columns_.size(); ++i) {
    columns_[i] = make_typed_column(plan.columns()[i]);
  }
}

ColumnSink* TypedRows::column(std::string_view name) {
  if (const auto place = plan_.find(name)) return columns_[*place].get();
  if (!wants_all_) return nullptr;
  throw Misfit("The column '{}' comes late.", excerpt(name));
}

Batch TypedRows::finish() {
  std::vector<Column> columns;
  columns.reserve(outputs_.size());
  for (TypedColumn* column : outputs_) columns.push_back(column->finish(rows()));
  return arrow::RecordBatch::Make(wanted_, static_cast<int64_t>(rows()), std::move(columns));
}

}  // namespace footfall
