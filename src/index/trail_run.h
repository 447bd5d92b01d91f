// The trails of one run of consecutive rows, such as a part: each id's events in time order, and equal times in row
// order. A row with a null id or time is no event. The bytes are the same in memory and on disk (docs/storage.md).
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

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
  uint64_t ids = 0;
};

struct TrailRun {
  explicit TrailRun(std::string_view bytes) {
    ArrayReader reader(bytes);
    header = reader.take<TrailHeader>(1)[0];
    wide_times = reader.take<uint64_t>(header.time_bytes == 8 ? header.events : 0);
    narrow_times = reader.take<uint32_t>(header.time_bytes == 8 ? 0 : header.events);
    rows = reader.take<uint32_t>(header.events);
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

}  // namespace footfall
