// How each form keeps users' text from being taken for something else. Each function rewrites the end of `out`, from
// the offset `start`: most text needs no change, and so is copied only once.
#pragma once

#include <cstddef>

#include "rows/byte_writer.h"

namespace footfall {

using Escape = void (*)(ByteWriter& out, size_t start);

// False only if no form would change any of the column's values. Much quicker than trying each.
bool may_need_escapes(const arrow::Array& column);

void escape_tsv(ByteWriter& out, size_t start);
// Quotes as RFC 4180 asks, and guards what a spreadsheet would run as a formula.
void escape_csv(ByteWriter& out, size_t start);
// The inside of a JSON string.
void escape_json(ByteWriter& out, size_t start);
// Spells out every character that would act on a terminal instead of showing.
void escape_controls(ByteWriter& out, size_t start);

}  // namespace footfall
