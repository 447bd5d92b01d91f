#include "formats/typing/survey.h"

#include <algorithm>
#include <set>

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
    const std::string object = widest_object_of(name);
    if (!object.empty() && !std::ranges::contains(folding_.objects, object))
      throw FoldMore(folding_.with_object(object));
    throw Error("There are more than {} columns, which is the limit. The first too many is '{}'.",
                with_commas(kMostColumns), excerpt(name));
  }
  return columns_.emplace_back(*this);
}

std::string Survey::widest_object_of(std::string_view name) const {
  std::string_view widest;
  size_t most_keys = 0;
  for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
    std::set<std::string_view> keys;
    for (size_t i = 0; i < columns(); ++i) {
      const std::string_view other = names_[i];
      if (other.starts_with(name.substr(0, dot + 1))) keys.insert(other.substr(0, other.find('.', dot + 1)));
    }
    if (keys.size() > most_keys) widest = name.substr(0, dot);
    most_keys = std::max(most_keys, keys.size());
  }
  return std::string(widest);
}

void Survey::merge(const Survey& later, int64_t lines_before) {
  for (size_t i = 0; i < later.columns(); ++i) {
    column_named(later.name(i)).evidence.merge(later.evidence(i), lines_before);
  }
  add_rows(later.rows());
}

}  // namespace footfall
