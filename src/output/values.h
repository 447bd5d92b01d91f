// Values of any type as text, with nothing rounded or left out.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "rows/batch.h"
#include "rows/byte_writer.h"

namespace footfall {

// Prints one row of the column that it was made for, which it keeps alive.
using Printer = std::function<void(int64_t row, ByteWriter& out)>;

// For rows that are not null. Text is printed as it is, and lists, structs and maps as JSON.
Printer text_printer(const Column& column);
Printer json_printer(const Column& column);
// A JSON object with a member for each of `columns`.
Printer object_printer(const arrow::FieldVector& fields, const std::vector<Column>& columns);

bool is_number(const arrow::DataType& type);
// Whether a value may print as anything at all. The others are never empty, and need no quotes or escapes.
bool is_free_text(const arrow::DataType& type);

}  // namespace footfall
