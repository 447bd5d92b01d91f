// Finds the listings that are cheap for what they are. docs/listings.md has the method. The job must outlive a result.
#pragma once

#include <memory>

#include "analysis/deals/catalogue.h"

namespace footfall {

// The id (or `row`, counted from 1), price, fair_price, saving, comparables, reason, and the shown columns: of the
// bargains, the surest first, and with `all` of the other listings after them.
Rows find_deals(const std::shared_ptr<Source>& source, const deals::Columns& columns, const Names& shown, bool all,
                Job& job);

// One row: listings, held_out, median_error. The error is a share of the asking price.
Rows evaluate_deals(Source& source, const deals::Columns& columns, Job& job);

}  // namespace footfall
