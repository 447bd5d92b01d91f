// Prints rows in the forms that docs/output.md describes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "parquet/writer.h"
#include "rows/rows.h"

namespace footfall {

enum class OutputForm : uint8_t { kTable, kTsv, kCsv, kJsonl, kParquet };

// Throws a UsageError that suggests the nearest name.
OutputForm parse_output_form(std::string_view name);

// Where the output goes.
struct Screen {
  // In columns. 0 if it is not a terminal.
  size_t width = 0;
  bool colour = false;
};

// Calls `out` from one thread at a time, and not before the first rows have come or the stream has ended.
void write_rows(const Rows& rows, OutputForm form, const ByteSink& out, const Screen& screen);

}  // namespace footfall
