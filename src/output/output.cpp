#include "output/output.h"

#include <algorithm>

#include "base/text.h"
#include "output/lines.h"
#include "output/table.h"

namespace footfall {
namespace {

void write_parquet(const Rows& rows, const ByteSink& out, const Screen& screen) {
  if (screen.width > 0) throw UsageError("Parquet is not for a terminal. Send it to a file: add '> rows.parquet'.");
  ParquetWriter writer(out, rows.schema);
  rows.stream([&](const Batch& batch) { return [&writer, batch] { writer.append(batch); }; });
  writer.finish();
}

}  // namespace

OutputForm parse_output_form(std::string_view name) {
  // In the order of OutputForm.
  static const Names names{"table", "tsv", "csv", "jsonl", "parquet"};
  const auto found = std::ranges::find(names, lower_case(name));
  if (found == names.end()) throw UsageError("There is no output form '{}'. {}", excerpt(name), suggest(name, names));
  return static_cast<OutputForm>(found - names.begin());
}

void write_rows(const Rows& rows, OutputForm form, const ByteSink& out, const Screen& screen) {
  switch (form) {
    case OutputForm::kTable:
      return rows.bare ? write_visible_values(rows, out) : write_table(rows, out, screen);
    case OutputForm::kTsv:
      return write_tsv(rows, out);
    case OutputForm::kCsv:
      return write_csv(rows, out);
    case OutputForm::kJsonl:
      return write_jsonl(rows, out);
    case OutputForm::kParquet:
      return write_parquet(rows, out, screen);
  }
}

}  // namespace footfall
