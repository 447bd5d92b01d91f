#pragma once

#include <memory>

#include "source/source.h"

namespace footfall {

// Each id of the source once, in byte order: one column, named as the source's id is.
Rows distinct_ids(const std::shared_ptr<Source>& source);

}  // namespace footfall
