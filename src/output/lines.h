// The forms that print each row as a line that does not depend on the others.
#pragma once

#include "parquet/writer.h"
#include "rows/rows.h"

namespace footfall {

void write_tsv(const Rows& rows, const ByteSink& out);
void write_csv(const Rows& rows, const ByteSink& out);
void write_jsonl(const Rows& rows, const ByteSink& out);
// Just the values, made safe for a terminal.
void write_visible_values(const Rows& rows, const ByteSink& out);

}  // namespace footfall
