// Finds where a JSON value ends from its quotes and brackets alone, and guesses well where a broken one does.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace footfall::json {

constexpr size_t kNowhere = std::string_view::npos;

// Passes white space, and the byte-order marks, NULs and record separators that joined files hold. May give the size.
size_t skip_filler(std::string_view text, size_t at);

// Just past the value that starts at `start`, or kNowhere if the text ends first. What is not an object or array ends
// at a comma or closing bracket. A broken object ends where the next one seems to start.
size_t value_end(std::string_view text, size_t start);

struct MemberStart {
  // As it is written, without its quotes.
  std::string_view key;
  // Where the value starts, or kNowhere if the text ends first.
  size_t value = kNowhere;
};

// Nothing unless "key": stands at `start`, as far as the text goes.
std::optional<MemberStart> member_at(std::string_view text, size_t start);

}  // namespace footfall::json
