#pragma once

#include <string>

#include "read/read_files.h"

namespace footfall {

// Takes the rows whose key is null out of `cleaned`, as rejects.
void reject_null_keys(Cleaned& cleaned, const std::string& key);

}  // namespace footfall
