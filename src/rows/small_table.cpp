#include "rows/small_table.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "base/text.h"
#include "rows/builders.h"

namespace footfall {

Batch SmallTable::batch() const {
  std::vector<Column> columns;
  for (int i = 0; i < schema_->num_fields(); ++i) {
    TextBuilder texts(rows_.size(), 0);
    NumberBuilder<int64_t> counts(arrow::int64(), rows_.size());
    for (const auto& row : rows_) {
      if (const auto* text = std::get_if<std::string>(&row.at(i))) {
        texts.add(escape_invalid_utf8(*text));
      } else if (const auto* count = std::get_if<uint64_t>(&row[i])) {
        counts.add(static_cast<int64_t>(*count));
      } else {
        texts.add_null();
        counts.add_null();
      }
    }
    columns.push_back(schema_->field(i)->type()->id() == arrow::Type::STRING ? texts.finish() : counts.finish());
  }
  return arrow::RecordBatch::Make(schema_, std::ssize(rows_), std::move(columns));
}

std::shared_ptr<arrow::Field> text_field(const std::string& name) { return arrow::field(name, arrow::utf8()); }
std::shared_ptr<arrow::Field> count_field(const std::string& name) { return arrow::field(name, arrow::int64()); }

}  // namespace footfall
