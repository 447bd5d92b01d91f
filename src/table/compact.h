// Rewrites a table's parts without their deleted rows, and joins small ones. The rows keep their order, and the last
// load can still be undone.
#pragma once

#include "store/transaction.h"

namespace footfall {

// Returns whether it changed anything. The caller commits.
bool compact_table(Transaction& transaction, Table& table);

}  // namespace footfall
