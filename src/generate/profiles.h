// Made-up facts about ids, to join to their sessions.
#pragma once

#include <string>

#include "rows/batch.h"

namespace footfall {

// The ids, which are text, with `age` = n mod 40 + 20 and `is_male` = n mod 2. Here n is the id if that is an integer,
// else its hash. A null id has null facts.
Batch make_profiles(const Column& ids, const std::string& id_name);

}  // namespace footfall
