#include "index/trails.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "index/id_order.h"
#include "rows/builders.h"

namespace footfall {
namespace {

constexpr size_t kEventsInPiece = size_t{1} << 15;

template <typename StoredTime>
void read_times(std::span<const StoredTime> stored, const TrailHeader& header, Micros* out) {
  const auto earliest = static_cast<uint64_t>(header.earliest);
  const auto unit = static_cast<uint32_t>(header.unit);
#pragma GCC unroll 2
  for (const StoredTime time : stored) *out++ = static_cast<Micros>(earliest + (uint64_t{time} * unit));
}

}  // namespace

// The trail that is being put together.
struct Trails::Gathered {
  Micros* times = nullptr;
  uint64_t* rows = nullptr;
  size_t size = 0;
  bool disordered = false;
};

Trails::Trails(std::vector<Run> runs, const IdDictionary& dictionary)
    : runs_(std::move(runs)), partitions_(kPartitions) {
  std::array<std::vector<Id>, kPartitions> found;
  parallel_for(kPartitions, [&](size_t number) { found[number] = index_partition(number, dictionary); });
  size_t count = 0;
  for (const auto& ids : found) count += ids.size();
  ids_.reserve(count);
  for (auto& ids : found) ids_.append_range(std::exchange(ids, {}));

  tbb::parallel_sort(ids_, [](const Id& a, const Id& b) {
    if (a.high != b.high) return a.high < b.high;
    if (a.low != b.low) return a.low < b.low;
    return std::string_view(a.text, a.text_length) < std::string_view(b.text, b.text_length);
  });

  size_t events = 0;
  for (size_t i = 0; i < ids_.size(); ++i) {
    events += ids_[i].events;
    if (events >= kEventsInPiece || i + 1 == ids_.size()) {
      piece_starts_.push_back(i + 1);
      piece_events_.push_back(std::exchange(events, 0));
    }
  }
}

std::vector<Trails::Id> Trails::index_partition(size_t number, const IdDictionary& dictionary) {
  auto& [stretches, texts] = partitions_[number];
  for (uint32_t run = 0; run < runs_.size(); ++run) {
    const TrailRun& trails = runs_[run].trails;
    for (const IdCode& id : std::ranges::equal_range(trails.ids, number, {}, partition_of)) {
      const size_t i = &id - trails.ids.data();
      stretches.push_back({.id = id, .run = run, .begin = trails.starts[i], .end = trails.starts[i + 1]});
    }
  }
  std::vector<Stretch> spare(stretches.size());
  if (sort_partition<Stretch>(stretches, spare).data() == spare.data()) stretches.swap(spare);

  std::vector<Id> ids;
  for (const Stretch& stretch : stretches) {
    if (ids.empty() || ids.back().stretches->id != stretch.id) {
      const size_t before = texts.size();
      dictionary.append_text(stretch.id, texts);
      ids.push_back({.stretches = &stretch, .text_length = static_cast<uint32_t>(texts.size() - before)});
    }
    ++ids.back().stretch_count;
    ids.back().events += stretch.end - stretch.begin;
  }
  const char* text = texts.data();
  for (Id& id : ids) {
    std::array<uint64_t, 2> start{};
    std::memcpy(start.data(), text, std::min<size_t>(id.text_length, sizeof start));
    id.high = std::byteswap(start[0]);
    id.low = std::byteswap(start[1]);
    id.text = std::exchange(text, text + id.text_length);
  }
  return ids;
}

inline void Trails::gather(const Stretch& stretch, const std::optional<RowSet>& selected, bool with_rows,
                           Gathered& out) const {
  const Run& run = runs_[stretch.run];
  const TrailRun& trails = run.trails;
  size_t count = stretch.end - stretch.begin;
  Micros* times = out.times + out.size;
  if (trails.wide_times.empty()) {
    read_times(trails.narrow_times.subspan(stretch.begin, count), trails.header, times);
  } else {
    read_times(trails.wide_times.subspan(stretch.begin, count), trails.header, times);
  }
  if (with_rows || selected) {
    const auto rows = trails.rows.subspan(stretch.begin, count);
    count = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      times[count] = times[i];
      out.rows[out.size + count] = run.first_row + rows[i];
      count += !selected || selected->contains(rows[i]) ? 1 : 0;
    }
  }
  out.disordered |= out.size > 0 && count > 0 && times[0] < times[-1];
  out.size += count;
}

void Trails::walk(size_t piece, const Selection& selection, bool with_rows,
                  const std::function<void(const Trail&)>& visit) const {
  const Bytes times(events_in(piece) * sizeof(Micros));
  const Bytes rows(events_in(piece) * sizeof(uint64_t));
  for (size_t i = piece_starts_[piece]; i < piece_starts_[piece + 1]; ++i) {
    // Text order jumps about in the runs, so the reads for later ids are started early.
    constexpr size_t kAhead = 4;
    if (i + (3 * kAhead) < ids_.size()) {
      __builtin_prefetch(&ids_[i + (3 * kAhead)]);
      const Id& far = ids_[i + (2 * kAhead)];
      __builtin_prefetch(far.stretches);
      __builtin_prefetch(&far.stretches[far.stretch_count - 1]);
      __builtin_prefetch(far.text);
      for (const Stretch& later : std::span(ids_[i + kAhead].stretches, ids_[i + kAhead].stretch_count)) {
        const TrailRun& trails = runs_[later.run].trails;
        if (!trails.wide_times.empty()) continue;
        __builtin_prefetch(&trails.narrow_times[later.begin]);
        __builtin_prefetch(&trails.narrow_times[later.end - 1]);
      }
    }

    const Id& id = ids_[i];
    Gathered trail{.times = times.data<Micros>(), .rows = rows.data<uint64_t>()};
    for (const Stretch& stretch : std::span(id.stretches, id.stretch_count))
      gather(stretch, selection[stretch.run], with_rows, trail);
    if (trail.size == 0) continue;
    if (trail.disordered && with_rows) sort_events(std::span(trail.times, trail.size), trail.rows);
    if (trail.disordered && !with_rows) std::sort(trail.times, trail.times + trail.size);
    visit({.id = {id.text, id.text_length},
           .times = {trail.times, trail.size},
           .rows = {trail.rows, with_rows ? trail.size : 0}});
  }
}

}  // namespace footfall
