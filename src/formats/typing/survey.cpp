#include "formats/typing/survey.h"

#include "base/text.h"

namespace footfall {

void Survey::Column::add(Record record, const Value& value) {
  evidence.add(value, survey.file_, survey.first_line_ + record.line);
}

void Survey::Column::add_list(Record record, std::span<const Value> values) {
  evidence.add_list(survey.file_, survey.first_line_ + record.line);
  for (const Value& value : values) add(record, value);
}

void Survey::Column::add_cells(const Cells& cells) { evidence.add_cells(cells, survey.file_, survey.first_line_); }

void Survey::set_place(std::string file, int64_t lines_before) {
  file_ = std::move(file);
  first_line_ = lines_before + 1;
}

Survey::Column& Survey::column_named(std::string_view name) {
  const uint32_t number = names_.intern(name);
  if (number < columns_.size()) return columns_[number];
  if (number >= kMostColumns) {
    throw Error("There are more than {} columns, which is the limit. The first too many is '{}'.",
                with_commas(kMostColumns), excerpt(name));
  }
  return columns_.emplace_back(*this);
}

void Survey::merge(const Survey& later, int64_t lines_before) {
  for (size_t i = 0; i < later.columns(); ++i) {
    column_named(later.name(i)).evidence.merge(later.evidence(i), lines_before);
  }
  add_rows(later.rows());
}

}  // namespace footfall
