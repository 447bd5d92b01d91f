// Changes to a table that write no rows. The caller commits.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "store/transaction.h"

namespace footfall {

// Deleted ones too.
uint64_t stored_rows(std::span<const Part> parts);

// Marks rows as deleted. They are numbered through all the parts.
void mask_rows(Transaction& transaction, std::vector<Part>& parts, const RowSet& rows);

// `rows` has a set for each part. They stay deleted if the last load is undone.
void delete_rows(Transaction& transaction, Table& table, const std::vector<RowSet>& rows);

// Puts the table back as it was before its last load, or removes it if that load made it.
void undo_last_load(Manifest& manifest, std::string_view name);

void drop_table(Manifest& manifest, std::string_view name);

}  // namespace footfall
