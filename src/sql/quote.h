// Puts users' names and text into SQL so that they stay names and text.
#pragma once

#include <string>
#include <string_view>

namespace footfall {

// "Make/Model"
std::string quote_name(std::string_view name);
// 'it''s'
std::string quote_text(std::string_view text);

}  // namespace footfall
