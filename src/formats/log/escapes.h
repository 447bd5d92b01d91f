// The escapes that Apache and nginx write in a field.
#pragma once

#include <cstddef>
#include <string_view>

#include "formats/log/hit.h"

namespace footfall {

// The first `needle` at or after `from` that no backslash escapes.
size_t find_unescaped(std::string_view text, std::string_view needle, size_t from = 0);

// These two give valid UTF-8: the field itself if it needs no change, else text in the arena.
// Decodes \" and \\, and \xNN where that gives a UTF-8 character other than a control character.
std::string_view decoded(std::string_view field, TextArena& arena);
// Decodes nothing.
std::string_view verbatim(std::string_view field, TextArena& arena);

}  // namespace footfall
