// The first rows of a delimited file, split by the dialect that fits them best.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/csv/splitter.h"

namespace footfall {

struct SampleRow {
  // Trimmed.
  Names cells;
  // How many are not empty: at least one.
  size_t filled = 0;
  std::string_view text;
  uint32_t line = 0;
  // Where the row after it starts.
  size_t end = 0;
  uint32_t end_line = 0;
};

struct Sample {
  Dialect dialect;
  // Without blank ones, and without Excel's sep= line.
  std::vector<SampleRow> rows;
  // The commonest count of cells, and how many rows have it.
  size_t width = 1;
  size_t agreeing = 0;
  bool declares_separator = false;
};

// `head` is padded, and must outlive the sample.
Sample sample_of(std::string_view head, std::optional<char> separator);

}  // namespace footfall
