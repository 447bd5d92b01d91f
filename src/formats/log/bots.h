// Tells crawlers and scripts from browsers, by the crawler-user-agents list that the build embeds.
#pragma once

#include <string_view>

namespace footfall {

// Any thread may ask. The list is compiled at the first call, and each thread remembers a few megabytes of verdicts.
bool is_bot(std::string_view agent);

}  // namespace footfall
