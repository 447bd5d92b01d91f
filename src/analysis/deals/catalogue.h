// A source's listings, read once: their numbers for the model, and their names and columns for the result.
#pragma once

#include <string>
#include <vector>

#include "analysis/deals/market.h"
#include "source/source.h"

namespace footfall::deals {

// Spelled as the source spells them.
struct Columns {
  std::string price;
  // From broad to narrow.
  Names groups;
  Names adjust;
};

struct Catalogue {
  Listings listings;
  // By group, such as "Honda CBR 600". Empty for the whole market.
  Names labels;
  KeptRows kept;
};

// Throws a UsageError for a column that can't serve.
void check_columns(const arrow::Schema& schema, const Columns& columns);
Catalogue read_catalogue(Source& source, const Columns& columns, const Names& kept, const Job& job);

}  // namespace footfall::deals
