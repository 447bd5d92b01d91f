// The one path from files to rows: one thread at a time reads and cuts blocks, and all threads parse them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "read/file_set.h"
#include "store/manifest.h"

namespace footfall {

// What a load keeps beside the rows. Rows and rejects are numbered as in SourcePosition.
struct Ledger {
  // The table's. Reading skips what they cover, and adds its own.
  std::vector<SourcePosition>& sources;
  // How many the table has by now. Called in order with the sink's last steps.
  std::function<uint64_t()> rows_so_far;
  std::function<uint64_t()> rejects_so_far;
  Sink store_rejects;

  // Unfinished last lines that this load has read again, whole.
  std::vector<uint64_t> replaced_rows;
  std::vector<uint64_t> replaced_rejects;
};

struct ReadCounts {
  // Those with something new in them.
  uint64_t files = 0;
  uint64_t rejected = 0;
  // Each after a newline.
  std::string first_reasons;
};

// Gives `sink` batches of `wanted`, which are some of the set's columns. `ledger` is null for a SOURCE. Throws a
// Misfit if the set's plan does not hold them.
ReadCounts read_files(const FileSet& set, const Schema& wanted, const Sink& sink, Ledger* ledger, Job& job);

}  // namespace footfall
