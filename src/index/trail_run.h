// The trails of one run of consecutive rows, such as a part: each id's events in time order, and equal times in row
// order. A row with a null id or time is no event. The bytes are the same in memory and on disk (docs/storage.md).
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/arrays.h"
#include "base/time.h"
#include "store/id_dictionary.h"

namespace footfall {

struct TrailHeader {
  // A stored time is (time - earliest) / unit.
  Micros earliest = 0;
  Micros unit = 1;
  // 4 or 8.
  uint64_t time_bytes = 0;
  uint64_t events = 0;
  // As many as the events. A run that is not stored may have none.
  uint64_t rows = 0;
  uint64_t ids = 0;
};

struct TrailRun {
  // `directory` is the bytes of `ids` and `starts`, if they lie apart from the rest.
  explicit TrailRun(std::string_view bytes, std::string_view directory = {}) {
    ArrayReader reader(bytes);
    header = reader.take<TrailHeader>(1)[0];
    wide_times = reader.take<uint64_t>(header.time_bytes == 8 ? header.events : 0);
    narrow_times = reader.take<uint32_t>(header.time_bytes == 8 ? 0 : header.events);
    rows = reader.take<uint32_t>(header.rows);
    if (!directory.empty()) reader = ArrayReader(directory);
    ids = reader.take<IdCode>(header.ids);
    starts = reader.take<uint32_t>(header.ids + 1);
  }

  TrailHeader header;
  // One of the two is empty.
  std::span<const uint64_t> wide_times;
  std::span<const uint32_t> narrow_times;
  std::span<const uint32_t> rows;
  // By partition, then by code (id_order.h). The events of ids[n] are starts[n] up to starts[n + 1].
  std::span<const IdCode> ids;
  std::span<const uint32_t> starts;
};

// Sorts by time, and equal times by row.
template <typename Time, typename Row>
void sort_events(std::span<Time> times, Row* rows) {
  std::vector<std::pair<Time, Row>> events(times.size());
  for (size_t i = 0; i < times.size(); ++i) events[i] = {times[i], rows[i]};
  std::ranges::sort(events);
  for (size_t i = 0; i < times.size(); ++i) std::tie(times[i], rows[i]) = events[i];
}

}  // namespace footfall
