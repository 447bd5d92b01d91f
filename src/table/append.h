// One load into a table: its new rows, rejects and source positions, as a step that `undo` can take back.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "read/read_files.h"
#include "table/part_writer.h"

namespace footfall {

// Throws a UsageError unless the name can stand bare in a SOURCE and in a segment.
void check_table_name(std::string_view name);

// It was made from empty files, so its columns are only a guess, which its next load replaces.
bool is_blank(const Table& table);

class Append {
 public:
  // The shape's label is the table's name. The table is made if there is none, and emptied first if `replace`.
  // Throws if the table can't take rows of this shape.
  Append(Transaction& transaction, const PartShape& shape, bool replace);

  Table& table() { return table_; }
  // Both valid while this lives.
  Sink sink() { return rows_.sink(); }
  Ledger& ledger() { return ledger_; }

  // Returns the number of rows added. The caller commits.
  uint64_t finish();

 private:
  Transaction& transaction_;
  Table& table_;
  IdDictionary ids_;
  PartWriter rows_;
  PartWriter rejects_;
  Ledger ledger_;
};

}  // namespace footfall
