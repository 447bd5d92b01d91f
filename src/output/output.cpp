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
      rows.bare ? write_visible_values(rows, out) : write_table(rows, out, screen);
      break;
    case OutputForm::kTsv:
      write_tsv(rows, out);
      break;
    case OutputForm::kCsv:
      write_csv(rows, out);
      break;
    case OutputForm::kJsonl:
      write_jsonl(rows, out);
      break;
    case OutputForm::kParquet:
      write_parquet(rows, out, screen);
      break;
  }
}

}  // namespace footfall
