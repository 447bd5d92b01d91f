#include "table/edit.h"

#include <algorithm>

namespace footfall {
namespace {

void mask_rows(Transaction& transaction, Part& part, const RowSet& rows) {
  RowSet deleted = transaction.base()->deleted_rows(part);
  deleted |= rows;
  if (deleted.count() == part.deleted) return;
  part.mask = transaction.write("deleted", "mask", deleted.serialize());
  part.deleted = deleted.count();
}

}  // namespace

uint64_t stored_rows(std::span<const Part> parts) {
  uint64_t rows = 0;
  for (const Part& part : parts) rows += part.rows;
  return rows;
}

void mask_rows(Transaction& transaction, std::vector<Part>& parts, const RowSet& rows) {
  uint64_t first = 0;
  for (Part& part : parts) {
    mask_rows(transaction, part, rows.slice(first, part.rows));
    first += part.rows;
  }
}

void delete_rows(Transaction& transaction, Table& table, const std::vector<RowSet>& rows) {
  for (size_t i = 0; i < table.parts.size(); ++i) {
    mask_rows(transaction, table.parts[i], rows[i]);
    if (!table.before_last_load) continue;
    std::vector<Part>& earlier = table.before_last_load->parts;
    if (i < earlier.size() && earlier[i].data == table.parts[i].data) mask_rows(transaction, earlier[i], rows[i]);
  }
}

void undo_last_load(Manifest& manifest, std::string_view name) {
  Table& table = manifest.table(name);
  if (!table.can_undo) throw Error("The last load of {} is already undone, and only one can be.", table.name);
  if (!table.before_last_load) {
    drop_table(manifest, name);
    return;
  }
  static_cast<TableState&>(table) = *table.before_last_load;
  table.before_last_load.reset();
  table.can_undo = false;
}

void drop_table(Manifest& manifest, std::string_view name) {
  manifest.tables.erase(manifest.tables.begin() + (&manifest.table(name) - manifest.tables.data()));
}

}  // namespace footfall
