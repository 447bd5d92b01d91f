// Reads parts back as rows.
#pragma once

#include <memory>
#include <vector>

#include "base/job.h"
#include "store/snapshot.h"

namespace footfall {

// A boolean view of some of the set, which must outlive it.
Column as_column(const RowSet& set, int64_t first, int64_t count);

Selection live_selection(const Snapshot& snapshot, const std::vector<Part>& parts);

// The selected rows in load order, as batches of `wanted`.
Rows scan_parts(std::shared_ptr<const Snapshot> snapshot, std::vector<Part> parts, Selection selection, Schema wanted,
                Job& job);

}  // namespace footfall
