#include "source/null_keys.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "base/text.h"
#include "output/output.h"
#include "rows/builders.h"

namespace footfall {

void reject_null_keys(Cleaned& cleaned, const std::string& key) {
  const Column keys = cleaned.rows->column(column_index(*cleaned.rows->schema(), key));
  if (keys->null_count() == 0) return;
  BoolBuilder kept(keys->length());
  BoolBuilder gone(keys->length());
  for (int64_t row = 0; row < keys->length(); ++row) {
    kept.add(keys->IsValid(row));
    gone.add(keys->IsNull(row));
  }
  std::string json;
  write_rows(rows_of(filter(cleaned.rows, gone.finish())), OutputForm::kJsonl,
             [&](std::string_view text) { json += text; }, {});
  const std::vector<std::string_view> texts = split(json, '\n');

  // A drop is numbered as its row was read, before a recipe dropped any.
  const auto earlier = std::ssize(cleaned.dropped);
  const std::string reason = fmt::format("its key, {}, is missing", key);
  for (int64_t row = 0, passed = 0; row < keys->length(); ++row) {
    while (passed < earlier && cleaned.dropped[passed].row <= row + passed) ++passed;
    if (keys->IsValid(row)) continue;
    const std::string_view text = texts[cleaned.dropped.size() - earlier];
    cleaned.dropped.push_back({.row = row + passed, .reason = reason, .text = std::string(text), .is_fault = true});
  }
  std::ranges::inplace_merge(cleaned.dropped, cleaned.dropped.begin() + earlier, {}, &Cleaned::Drop::row);
  cleaned.rows = filter(cleaned.rows, kept.finish());
}

}  // namespace footfall
