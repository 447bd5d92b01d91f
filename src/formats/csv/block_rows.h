// Sorts the records of one block of a delimited file into rows, rejects and what is neither.
#pragma once

#include <atomic>

#include "formats/csv/outline.h"

namespace footfall {

// A lone row with more cells than the header is a reject, since a separator in a value has probably shifted its cells.
// A run of them shows that the file has gained columns: that sets `is_wider` and is a Misfit, after which all are kept.
BlockReport read_block_rows(std::string_view block, BlockPlace place, const Outline& outline,
                            std::atomic<bool>& is_wider, RecordSink& records);

}  // namespace footfall
