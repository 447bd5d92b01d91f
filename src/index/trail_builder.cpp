#include "index/trail_builder.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>

#include <bit>
#include <cstring>

#include "index/trail_run.h"

namespace footfall {
namespace {

struct Event {
  IdCode id;
  uint32_t row;
  Micros time;
};

// One batch's events in one partition.
struct Slice {
  std::span<const Event> events;
  uint32_t first_row;
};

// The ids of one partition, and where in it the events of each begin.
struct Directory {
  std::vector<IdCode> ids;
  std::vector<uint32_t> starts;
};

// Divides multiples of a number by it, with a shift and a multiplication.
class ExactDivider {
 public:
  explicit ExactDivider(uint64_t divisor) : shift_(std::countr_zero(divisor)), inverse_(divisor >> shift_) {
    // Newton's method doubles the right bits of the odd part's inverse modulo 2^64 at each step.
    for (int bits = 3; bits < 64; bits *= 2) inverse_ *= 2 - ((divisor >> shift_) * inverse_);
  }

  uint64_t operator()(uint64_t multiple) const { return (multiple >> shift_) * inverse_; }

 private:
  int shift_;
  uint64_t inverse_;
};

// A number for each id of one partition, by open addressing.
class IdCounters {
 public:
  struct Counter {
    IdCode id;
    uint32_t count;
  };

  // The ids lie within `range` codes. If that is few enough, each has a place of its own and none collide.
  IdCounters(size_t most_ids, IdCode range)
      : bits_(std::bit_width(std::min<size_t>(2 * most_ids, (range >> kPartitionBits) + 1))),
        multiplier_((range >> kPartitionBits >> bits_) == 0 ? uint64_t{1} << (64 - bits_) : 0x9e3779b97f4a7c15),
        room_(sizeof(Counter) << bits_) {
    std::fill_n(room_.data<Counter>(), size_t{1} << bits_, Counter{.id = kNobody, .count = 0});
  }

  // The id's counter, or the free one where it belongs.
  Counter& operator[](IdCode id) const {
    auto* counters = room_.data<Counter>();
    size_t at = ((id >> kPartitionBits) * multiplier_) >> (64 - bits_);
    while (counters[at].id != id && counters[at].id != kNobody) at = (at + 1) & ((size_t{1} << bits_) - 1);
    return counters[at];
  }

 private:
  size_t bits_;
  uint64_t multiplier_;
  Bytes room_;
};

template <typename StoredTime>
void sort_by_time(std::span<StoredTime> times, uint32_t* rows) {
  // A log is nearly in order, so its events have little way to move.
  size_t moves_left = 8 * times.size();
  for (size_t i = 1; i < times.size() && moves_left > 0; ++i) {
    for (size_t j = i; j > 0 && times[j] < times[j - 1] && moves_left > 0; --j, --moves_left) {
      std::swap(times[j], times[j - 1]);
      std::swap(rows[j], rows[j - 1]);
    }
  }
  if (moves_left == 0) sort_events(times, rows);
}

// A counting sort of one partition's events, from their slices straight into their place in the run.
template <typename StoredTime>
Directory write_partition(std::span<const Slice> slices, const TrailHeader& header, IdCode id_range,
                          std::span<StoredTime> times, uint32_t* rows) {
  using Counter = IdCounters::Counter;
  const IdCounters counters(times.size(), id_range);
  std::vector<Counter> found;
  for (size_t i = 0; i < slices.size(); ++i) {
    // A slice is too short for the hardware to see it coming.
    constexpr size_t kAhead = 4;
    const std::span<const Event> later = slices[std::min(i + kAhead, slices.size() - 1)].events;
    for (size_t at = 0; at < std::min<size_t>(later.size(), 128); at += 4) __builtin_prefetch(&later[at]);
    for (const Event& event : slices[i].events) {
      Counter& counter = counters[event.id];
      if (counter.count++ == 0) found.push_back({.id = counter.id = event.id});
    }
  }

  Directory directory;
  std::vector<Counter> spare(found.size());
  uint32_t start = 0;
  for (const Counter& each : sort_partition<Counter>(found, spare)) {
    directory.ids.push_back(each.id);
    directory.starts.push_back(start);
    start += std::exchange(counters[each.id].count, start);
  }

  // Writing in order first brings the memory into the cache far faster than the scattered writes would.
  std::ranges::fill(times, 0);
  std::fill_n(rows, times.size(), 0);
  const ExactDivider in_units(header.unit);
  const auto earliest = static_cast<uint64_t>(header.earliest);
  for (const auto [events, first_row] : slices) {
    for (const Event& event : events) {
      const uint32_t at = counters[event.id].count++;
      times[at] = in_units(static_cast<uint64_t>(event.time) - earliest);
      rows[at] = first_row + event.row;
    }
  }

  for (size_t i = 0; i < directory.ids.size(); ++i) {
    const uint32_t begin = directory.starts[i];
    const uint32_t end = i + 1 < directory.ids.size() ? directory.starts[i + 1] : start;
    if (!std::is_sorted(&times[begin], times.data() + end))
      sort_by_time(times.subspan(begin, end - begin), rows + begin);
  }
  return directory;
}

}  // namespace

uint64_t most_rows_in_run(uint64_t memory) {
  // A row takes about 50 bytes while one run is built and the next is gathered. The rest is for reading and writing.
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

  // Rows that are no events go to a partition of their own at the end, which is never read.
  const auto place_of = [](IdCode id) { return id == kNobody ? kPartitions : partition_of(id); };
  std::array<uint32_t, kPartitions + 1> next{};
  IdCode lowest = kNobody;
  // One more, so that kNobody wraps round to the least.
  IdCode after_highest = 0;
  for (const IdCode id : codes) {
    ++next[place_of(id)];
    lowest = std::min(lowest, id);
    after_highest = std::max(after_highest, id + 1);
  }
  lowest_ = lowest;
  highest_ = std::max(after_highest, 1U) - 1;
  std::exclusive_scan(next.begin(), next.end(), starts_.begin(), uint32_t{0});
  next = starts_;

  events_ = Bytes(rows_ * sizeof(Event));
  auto* events = events_.data<Event>();
  // Writing in order first brings the memory into the cache far faster than the scattered writes would.
  std::fill_n(events, rows_, Event{});
  const Micros* times = time_column->raw_values();
  for (uint32_t row = 0; row < codes.size(); ++row) {
    events[next[place_of(codes[row])]++] = {.id = codes[row], .row = row, .time = times[row]};
  }

  for (size_t row = 0, seen = codes.size(); row < codes.size(); ++row) {
    if (codes[row] == kNobody || (seen < row && times[row] == times[seen])) continue;
    const Micros time = times[seen = row];
    earliest_ = std::min(earliest_, time);
    latest_ = std::max(latest_, time);
    if (time % kSecond != 0) unit_ = std::min(unit_, time % kMillisecond == 0 ? kMillisecond : 1);
  }
}

void TrailBuilder::add(std::shared_ptr<const BatchEvents> batch) {
  rows_ += batch->rows_;
  batches_.push_back(std::move(batch));
}

TrailBytes TrailBuilder::finish(bool with_rows) {
  const auto batches = std::exchange(batches_, {});
  rows_ = 0;

  TrailHeader header{.earliest = std::numeric_limits<Micros>::max(), .unit = kSecond};
  Micros latest = std::numeric_limits<Micros>::min();
  IdCode lowest = kNobody;
  IdCode highest = 0;
  std::array<uint32_t, kPartitions + 1> starts{};
  for (const auto& batch : batches) {
    header.earliest = std::min(header.earliest, batch->earliest_);
    header.unit = std::min(header.unit, batch->unit_);
    latest = std::max(latest, batch->latest_);
    lowest = std::min(lowest, batch->lowest_);
    highest = std::max(highest, batch->highest_);
    std::ranges::transform(starts, batch->starts_, starts.begin(), std::plus{});
  }
  const uint64_t span = static_cast<uint64_t>(latest) - static_cast<uint64_t>(header.earliest);
  header.time_bytes = span / header.unit <= std::numeric_limits<uint32_t>::max() ? 4 : 8;
  header.events = starts.back();
  header.rows = with_rows ? header.events : 0;

  Bytes run(sizeof header + (header.events * header.time_bytes) + (header.rows * sizeof(uint32_t)));
  char* times = run.data() + sizeof header;
  auto* rows = reinterpret_cast<uint32_t*>(times + (header.events * header.time_bytes));
  std::array<Directory, kPartitions> directories;
  parallel_for(kPartitions, [&](size_t partition) {
    const uint32_t first = starts[partition];
    const size_t count = starts[partition + 1] - first;
    if (count == 0) return;
    std::vector<Slice> slices;
    uint32_t first_row = 0;
    for (const auto& batch : batches) {
      const auto* events = batch->events_.data<const Event>();
      slices.push_back({{events + batch->starts_[partition], events + batch->starts_[partition + 1]}, first_row});
      first_row += batch->rows_;
    }
    const Bytes unwanted_rows(with_rows ? 0 : count * sizeof(uint32_t));
    uint32_t* own_rows = with_rows ? rows + first : unwanted_rows.data<uint32_t>();
    directories[partition] =
        header.time_bytes == 4
            ? write_partition<uint32_t>(slices, header, highest - lowest,
                                        {reinterpret_cast<uint32_t*>(times) + first, count}, own_rows)
            : write_partition<uint64_t>(slices, header, highest - lowest,
                                        {reinterpret_cast<uint64_t*>(times) + first, count}, own_rows);
  });

  for (const Directory& directory : directories) header.ids += directory.ids.size();
  std::memcpy(run.data(), &header, sizeof header);
  Bytes index(((2 * header.ids) + 1) * sizeof(uint32_t));
  auto* ids = index.data<IdCode>();
  uint32_t* id_starts = ids + header.ids;
  for (size_t partition = 0; partition < kPartitions; ++partition) {
    ids = std::ranges::copy(directories[partition].ids, ids).out;
    for (const uint32_t start : directories[partition].starts) *id_starts++ = starts[partition] + start;
  }
  *id_starts = starts.back();
  return {.events = run.finish(run.size()), .directory = index.finish(index.size())};
}

StoredFile TrailBuilder::store(Transaction& transaction, std::string_view label) {
  const TrailBytes bytes = finish(/*with_rows=*/true);
  NewFile file(transaction, label, "trails");
  file.append(std::string_view(*bytes.events));
  file.append(std::string_view(*bytes.directory));
  return file.finish();
}

}  // namespace footfall
