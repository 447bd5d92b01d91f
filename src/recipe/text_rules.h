// What a recipe does to text, which is valid UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "recipe/recipe.h"

namespace footfall {

// Without any of Unicode's spaces, or invisible marks, at its ends.
std::string_view without_spaces(std::string_view text);
// Those too, with each run of spaces inside it made one plain space.
std::string tidied(std::string_view text);

std::string in_case(std::string_view text, ColumnRecipe::Case letter_case);

// Makes Greek and Cyrillic letters that look Latin so, in the words that are otherwise Latin.
std::string without_lookalikes(std::string_view text);

// The first character of text that is not empty, and its length in bytes.
struct Character {
  int32_t code;
  size_t bytes;
};
Character first_character(std::string_view text);

}  // namespace footfall
