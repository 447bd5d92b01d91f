#include "output/lines.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <memory>
#include <utility>

#include "output/escapes.h"
#include "output/values.h"

namespace footfall {
namespace {

using PrintBatch = std::function<void(const arrow::RecordBatch&, ByteWriter&)>;

void write_lines(const Rows& rows, std::string_view heading, const PrintBatch& print, const ByteSink& out) {
  const auto write_heading = [&] {
    if (!heading.empty()) out(std::exchange(heading, {}));
  };
  rows.stream([&](const Batch& batch) -> InOrder {
    if (batch->num_rows() == 0) return {};
    auto lines = std::make_shared<ByteWriter>();
    print(*batch, *lines);
    return [&, lines] {
      write_heading();
      out(lines->view());
    };
  });
  write_heading();
}

struct Dialect {
  char separator;
  std::string_view line_end;
  Escape escape;
};

void print_fields(const Dialect& dialect, const arrow::RecordBatch& batch, ByteWriter& out) {
  struct Field {
    Printer print;
    // Null if the column has no nulls.
    const arrow::Array* nulls;
    bool is_escaped;
  };
  std::vector<Field> fields;
  for (const Column& column : batch.columns()) {
    fields.emplace_back(text_printer(column), column->ComputeLogicalNullCount() > 0 ? column.get() : nullptr,
                        may_need_escapes(*column));
  }
  for (int64_t row = 0; row < batch.num_rows(); ++row) {
    for (const Field& field : fields) {
      if (&field != fields.data()) out.add(dialect.separator);
      if (field.nulls != nullptr && field.nulls->IsNull(row)) continue;
      const size_t start = out.size();
      field.print(row, out);
      if (field.is_escaped) dialect.escape(out, start);
    }
    for (const char c : dialect.line_end) out.add(c);
  }
}

void write_fields(const Rows& rows, const Dialect& dialect, bool has_heading, const ByteSink& out) {
  ByteWriter heading;
  for (const std::string& name : rows.schema->field_names()) {
    if (heading.size() > 0) heading.add(dialect.separator);
    const size_t start = heading.size();
    heading.add(name);
    dialect.escape(heading, start);
  }
  heading.add(dialect.line_end);
  write_lines(rows, has_heading ? heading.view() : "", std::bind_front(print_fields, dialect), out);
}

void print_objects(const arrow::RecordBatch& batch, ByteWriter& out) {
  const Printer print = object_printer(batch.schema()->fields(), batch.columns());
  for (int64_t row = 0; row < batch.num_rows(); ++row) {
    print(row, out);
    out.add('\n');
  }
}

}  // namespace

void write_tsv(const Rows& rows, const ByteSink& out) {
  write_fields(rows, {.separator = '\t', .line_end = "\n", .escape = escape_tsv}, !rows.bare, out);
}

void write_csv(const Rows& rows, const ByteSink& out) {
  write_fields(rows, {.separator = ',', .line_end = "\r\n", .escape = escape_csv}, /*has_heading=*/true, out);
}

void write_jsonl(const Rows& rows, const ByteSink& out) { write_lines(rows, "", print_objects, out); }

void write_visible_values(const Rows& rows, const ByteSink& out) {
  write_fields(rows, {.separator = ' ', .line_end = "\n", .escape = escape_controls}, /*has_heading=*/false, out);
}

}  // namespace footfall
