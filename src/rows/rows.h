// A table that is made as it is read: what every source and every command gives.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "rows/batch.h"

namespace footfall {

// The names of the id column, which is always text, and of the time column. Empty where there is none.
struct Roles {
  std::string id;
  std::string time;

  bool operator==(const Roles&) const = default;
  // Only those that `schema` has.
  Roles within(const arrow::Schema& schema) const;
};

// Takes batches on any thread, several at once and in no order. What it returns runs in the order of the rows, so the
// heavy work belongs in the call and the bookkeeping in what it returns.
using Sink = std::function<InOrder(const Batch&)>;

struct Rows {
  Schema schema;
  Roles roles;
  // Does the work. Call it once.
  std::function<void(const Sink&)> stream;
  // One column, which `table` and `tsv` output print with no heading or frame.
  bool bare = false;
  // Ordered by id, so that a stored copy can be laid out for look-ups.
  bool sorted_by_id = false;
};

Rows rows_of(const Batch& batch);
// Passes each batch through `change`, on many threads. It gives batches of `schema`.
Rows transform(Rows rows, Schema schema, std::function<Batch(const Batch&)> change);
std::vector<Batch> collect(const Rows& rows);
// All the rows as one batch.
Batch collect_one(const Rows& rows);

}  // namespace footfall
