// A left join on the id, to a source with at most one row for each.
#pragma once

#include <memory>

#include "source/source.h"

namespace footfall {

// `rows` with the other columns of `right` after their own. A name that is taken gets a number, with a message.
// `right` is read first when the result is streamed, and several rows for one id are then an Error.
Rows join_on_id(Rows rows, const std::shared_ptr<Source>& right, Job& job);

}  // namespace footfall
