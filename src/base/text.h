// Small things done to text.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace footfall {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Letter case means ASCII's here, as it does for SQL's names.
std::string lower_case(std::string_view text);
bool same_name(std::string_view a, std::string_view b);

std::string_view trim(std::string_view text);
// Empty pieces too.
std::vector<std::string_view> split(std::string_view text, char separator);

// The integer that prints as exactly this text: 7 for "7", nothing for "007", "+7" or "-0".
std::optional<int64_t> canonical_integer(std::string_view text);

bool is_utf8(std::string_view bytes);
// Writes each byte that is not part of a UTF-8 character as \xNN.
std::string escape_invalid_utf8(std::string_view bytes);
// The start of users' text, made safe for a message on a terminal.
std::string excerpt(std::string_view bytes, size_t longest = 100);

// "1,234"; and "1 row", "1,234 rows".
std::string with_commas(uint64_t number);
std::string count_of(uint64_t number, std::string_view noun);

// The one of `known` that `wanted` may be a slip for.
std::optional<std::string> nearest_name(std::string_view wanted, std::span<const std::string> known);
// A sentence to follow "there is no such name": the nearest of `known` if one is near, else the list of them.
std::string suggest(std::string_view wanted, std::span<const std::string> known);

}  // namespace footfall
