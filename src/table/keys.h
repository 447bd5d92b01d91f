// A key column is unique: a later row replaces an earlier one with the same key. Keys are compared as text.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "store/transaction.h"

namespace footfall {

// Gives the key column afresh each time, with no nulls.
using KeyColumn = std::function<Rows()>;

// The rows that a later one replaces, numbered through `earlier` and then `later`, which has `later_rows`. Only the
// keys of `later` are held, in as many passes as the job's memory needs, so repeats within `earlier` go unnoticed.
RowSet replaced_rows(const KeyColumn& earlier, uint64_t earlier_rows, const KeyColumn& later, uint64_t later_rows,
                     const Job& job);

// Deletes the rows that those of the table's parts from `first_new` on replace, and returns their number.
uint64_t replace_by_key(Transaction& transaction, Table& table, size_t first_new, const std::string& key);

// The rows without those that a later one replaces. It reads them all before it gives the first.
Rows latest_by_key(Rows rows, const std::string& key, Job& job);

}  // namespace footfall
