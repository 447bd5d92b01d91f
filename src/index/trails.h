// Every id's events in time order, across runs: what sessions and other analyses of behaviour walk. Ids come in the
// byte order of their text, as SQL sorts them. Any number of threads may walk at once.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/trail_run.h"
#include "store/row_set.h"

namespace footfall {

// One id's events: at least one. Valid only during the call that is given it.
struct Trail {
  std::string_view id;
  std::span<const Micros> times;
  // Each event's row, counting through all the runs. Empty unless it was asked for.
  std::span<const uint64_t> rows;
};

class Trails {
 public:
  struct Run {
    TrailRun trails;
    uint64_t first_row = 0;
  };

  // `runs` are in the order of their rows, and their bytes must outlive this.
  Trails(std::vector<Run> runs, const IdDictionary& dictionary);

  // The ids are cut into pieces with about equal numbers of events, a piece being the work of one thread.
  size_t pieces() const { return piece_starts_.size() - 1; }
  size_t events_in(size_t piece) const { return piece_events_[piece]; }
  // `selection` has an entry for each run.
  void walk(size_t piece, const Selection& selection, bool with_rows,
            const std::function<void(const Trail&)>& visit) const;

 private:
  // One id's events in one run.
  struct Stretch {
    IdCode id;
    uint32_t run;
    uint32_t begin;
    uint32_t end;
  };
  struct Id {
    // The first bytes of the text as big-endian numbers, which settle most comparisons.
    uint64_t high;
    uint64_t low;
    const char* text;
    const Stretch* stretches;
    uint32_t text_length;
    uint32_t stretch_count;
    uint64_t events;
  };
  struct Partition {
    std::vector<Stretch> stretches;
    std::string texts;
  };
  struct Gathered;

  std::vector<Id> index_partition(size_t number, const IdDictionary& dictionary);
  void gather(const Stretch& stretch, const std::optional<RowSet>& selected, bool with_rows, Gathered& out) const;

  std::vector<Run> runs_;
  std::vector<Partition> partitions_;
  std::vector<Id> ids_;
  std::vector<size_t> piece_starts_{0};
  std::vector<size_t> piece_events_;
};

}  // namespace footfall
