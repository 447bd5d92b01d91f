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
  // Whether a column that the set did not foresee is wanted.
  bool wants_late_columns = false;

  // Unfinished last lines that this load has read again, whole.
  std::vector<uint64_t> replaced_rows;
  std::vector<uint64_t> replaced_rejects;
};

struct ReadCounts {
  // Those with something new in them.
  uint64_t files = 0;
  // Those that were skipped, wholly or in part.
  uint64_t repeats = 0;
  uint64_t rejected = 0;
  // By a recipe. They are in the rejects too.
  uint64_t dropped = 0;
  // Each after a newline.
  std::string first_reasons;
};

// A batch after a recipe, or after the check of its keys.
struct Cleaned {
  struct Drop {
    // In the batch as it was read.
    int64_t row = 0;
    std::string reason;
    std::string text;
    // A reject like any other, rather than a recipe's choice.
    bool is_fault = false;
  };

  Batch rows;
  std::vector<Drop> dropped;
  InOrder count;
};
// Comes between the parsing and the sink, on many threads.
using Clean = std::function<Cleaned(const Batch&)>;

// Gives `sink` batches of `wanted`, which are some of the set's columns. `ledger` is null for a SOURCE. Throws a
// Misfit if the set's plan does not hold them. In a load without `clean`, a batch may have late columns too, and a type
// for a column that had none.
ReadCounts read_files(const FileSet& set, const Schema& wanted, const Sink& sink, Ledger* ledger, Job& job,
                      const Clean& clean = {});

}  // namespace footfall
