#include "index/trail_builder.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include <cstring>

#include "index/trail_run.h"

namespace footfall {
namespace {

struct Event {
  IdCode id;
  uint32_t row;
  Micros time;
};

// The ids of one partition, and where the events of each begin in the run.
struct Directory {
  std::vector<IdCode> ids;
  std::vector<uint32_t> starts;
};

void sort_by_time(std::span<Event> trail) {
  // A log is nearly in order, so a short trail has little to move.
  constexpr size_t kShort = 32;
  if (trail.size() > kShort) {
    std::ranges::stable_sort(trail, {}, &Event::time);
    return;
  }
  for (size_t i = 1; i < trail.size(); ++i) {
    for (size_t j = i; j > 0 && trail[j].time < trail[j - 1].time; --j) std::swap(trail[j], trail[j - 1]);
  }
}

// `events` are sorted by id. Puts each id's in time order.
Directory order_trails(std::span<Event> events, uint32_t first_event) {
  Directory directory;
  for (size_t begin = 0, end = 0; begin < events.size(); begin = end) {
    bool disordered = false;
    for (end = begin + 1; end < events.size() && events[end].id == events[begin].id; ++end) {
      disordered |= events[end].time < events[end - 1].time;
    }
    if (disordered) sort_by_time(events.subspan(begin, end - begin));
    directory.ids.push_back(events[begin].id);
    directory.starts.push_back(first_event + static_cast<uint32_t>(begin));
  }
  return directory;
}

template <typename StoredTime>
void write_times(std::span<const Event> events, const TrailHeader& header, StoredTime* out) {
  // Each unit is a constant in its own loop, where dividing by it is a multiplication.
  const auto write = [&, earliest = static_cast<uint64_t>(header.earliest)]<uint64_t kUnit>() {
    for (const Event& event : events) *out++ = (static_cast<uint64_t>(event.time) - earliest) / kUnit;
  };
  if (header.unit == kSecond) return write.template operator()<kSecond>();
  if (header.unit == kMillisecond) return write.template operator()<kMillisecond>();
  write.template operator()<1>();
}

}  // namespace

uint64_t most_rows_in_run(uint64_t memory) {
  // A row takes at most 36 bytes while its run is built; the rest of the memory is for reading and writing.
  constexpr uint64_t kBytesARow = 160;
  return std::min(uint64_t{1} << 22, memory / kBytesARow);
}

BatchEvents::BatchEvents(const arrow::RecordBatch& batch, const Roles& roles, IdDictionary& dictionary)
    : rows_(static_cast<uint32_t>(batch.num_rows())) {
  const Bytes code_bytes(rows_ * sizeof(IdCode));
  const std::span codes(code_bytes.data<IdCode>(), rows_);
  dictionary.encode(dynamic_cast<const arrow::StringArray&>(*batch.GetColumnByName(roles.id)), codes);
  const auto time_column = std::static_pointer_cast<arrow::TimestampArray>(batch.GetColumnByName(roles.time));
  if (time_column->null_count() > 0) {
    for (uint32_t row = 0; row < rows_; ++row) codes[row] = time_column->IsNull(row) ? kNobody : codes[row];
  }

  std::array<uint32_t, kPartitions> next{};
  for (const IdCode id : codes) next[partition_of(id)] += id != kNobody ? 1 : 0;
  std::inclusive_scan(next.begin(), next.end(), starts_.begin() + 1);
  std::copy_n(starts_.begin(), kPartitions, next.begin());

  events_ = Bytes(starts_.back() * sizeof(Event));
  auto* events = events_.data<Event>();
  const Micros* times = time_column->raw_values();
  Micros earliest = earliest_;
  Micros latest = latest_;
  for (uint32_t row = 0; row < codes.size(); ++row) {
    const Event event{.id = codes[row], .row = row, .time = times[row]};
    if (event.id == kNobody) continue;
    events[next[partition_of(event.id)]++] = event;
    earliest = std::min(earliest, event.time);
    latest = std::max(latest, event.time);
    if (event.time % kSecond != 0) unit_ = std::min(unit_, event.time % kMillisecond == 0 ? kMillisecond : 1);
  }
  earliest_ = earliest;
  latest_ = latest;
}

void TrailBuilder::add(std::shared_ptr<const BatchEvents> batch) {
  rows_ += batch->rows_;
  batches_.push_back(std::move(batch));
}

std::shared_ptr<arrow::Buffer> TrailBuilder::finish() {
  const auto batches = std::exchange(batches_, {});
  rows_ = 0;

  TrailHeader header{.earliest = std::numeric_limits<Micros>::max(), .unit = kSecond};
  Micros latest = std::numeric_limits<Micros>::min();
  std::array<uint32_t, kPartitions + 1> starts{};
  for (const auto& batch : batches) {
    header.earliest = std::min(header.earliest, batch->earliest_);
    header.unit = std::min(header.unit, batch->unit_);
    latest = std::max(latest, batch->latest_);
    std::ranges::transform(starts, batch->starts_, starts.begin(), std::plus{});
  }
  const uint64_t span = static_cast<uint64_t>(latest) - static_cast<uint64_t>(header.earliest);
  header.time_bytes = span / header.unit <= std::numeric_limits<uint32_t>::max() ? 4 : 8;
  header.events = starts.back();

  // Room for as many ids as events. Pages that stay untouched cost nothing.
  Bytes run(sizeof header + (header.events * header.time_bytes) + (((3 * header.events) + 1) * sizeof(uint32_t)));
  char* times = run.data() + sizeof header;
  auto* rows = reinterpret_cast<uint32_t*>(times + (header.events * header.time_bytes));

  std::array<Directory, kPartitions> directories;
  parallel_for(kPartitions, [&](size_t partition) {
    const uint32_t first = starts[partition];
    const size_t count = starts[partition + 1] - first;
    if (count == 0) return;
    const Bytes room(2 * count * sizeof(Event));
    auto* out = room.data<Event>();
    uint32_t first_row = 0;
    for (const auto& batch : batches) {
      const auto* events = batch->events_.data<const Event>();
      for (size_t i = batch->starts_[partition], end = batch->starts_[partition + 1]; i < end; ++i) {
        *out++ = {.id = events[i].id, .row = first_row + events[i].row, .time = events[i].time};
      }
      first_row += batch->rows_;
    }
    const std::span<Event> events = sort_partition<Event>({room.data<Event>(), count}, {out, count});
    directories[partition] = order_trails(events, first);
    std::ranges::transform(events, rows + first, &Event::row);
    if (header.time_bytes == 4) {
      write_times(events, header, reinterpret_cast<uint32_t*>(times) + first);
    } else {
      write_times(events, header, reinterpret_cast<uint64_t*>(times) + first);
    }
  });

  uint32_t* end = rows + header.events;
  for (const Directory& directory : directories) end = std::ranges::copy(directory.ids, end).out;
  header.ids = end - (rows + header.events);
  for (const Directory& directory : directories) end = std::ranges::copy(directory.starts, end).out;
  *end++ = starts.back();
  std::memcpy(run.data(), &header, sizeof header);
  return run.finish(reinterpret_cast<char*>(end) - run.data());
}

}  // namespace footfall
