// Holds every file of a store to its checksum, and builds damaged indexes again from the parts.
#pragma once

#include <string>
#include <vector>

#include "base/job.h"
#include "store/store.h"

namespace footfall {

struct TableHealth {
  std::string table;
  uint64_t files = 0;
  uint64_t rebuilt = 0;
};

// Throws an Error that names each file that is damaged and can't be rebuilt. Writes only if there is something to
// rebuild.
std::vector<TableHealth> check_store(Store& store, Job& job);

}  // namespace footfall
