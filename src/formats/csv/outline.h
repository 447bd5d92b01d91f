// What the start of a delimited file shows of its dialect, its title rows and its header.
#pragma once

#include <string>

#include "formats/csv/splitter.h"

namespace footfall {

struct Outline {
  Dialect dialect;
  // All different. Where the file has none, they are column_1, column_2 ...
  Names names;
  // As it stands in the file. Empty if there is none.
  std::string header;
  // What comes before the first row: titles and the header.
  size_t preamble_bytes = 0;
  uint32_t preamble_lines = 0;
  // What the user should know about these findings.
  Names remarks;
  // Most rows have more cells than the header.
  bool is_wider = false;
  // It is a table beyond doubt, whatever the file is called.
  bool is_convincing = false;
};

// Reads the options separator and header.
Outline outline_of(std::string_view head, const FormatOptions& options);

// For a column that the header does not name. `place` counts from 0.
std::string name_by_place(size_t place);

}  // namespace footfall
