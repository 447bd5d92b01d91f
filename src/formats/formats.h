// Every format that Footfall reads. A new one is a FormatKind and a line in formats.cpp.
#pragma once

#include <string_view>

#include "formats/format.h"

namespace footfall {

// Throws a UsageError that suggests the nearest name.
const FormatKind& format_named(std::string_view name);
// Null if the content is like none of them.
const FormatKind* recognise_format(const FileStart& file, const FormatOptions& options);
// What a file is read as when nothing says otherwise.
const FormatKind& default_format();

}  // namespace footfall
