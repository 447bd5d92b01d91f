#include "read/repeats.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "rows/builders.h"

namespace footfall {
namespace {

constexpr size_t kChunkBytes = size_t{256} << 10;

// How two files' bytes are ordered, and whether the first one ended before they differed.
struct Comparison {
  bool less = false;
  bool is_prefix = false;
};

Comparison compare(std::string_view a, std::string_view b) { return {.less = a < b, .is_prefix = b.starts_with(a)}; }

Comparison compare(const FileToCompare& a, const FileToCompare& b, const std::string& encoding, Job& job) {
  if (a.start != b.start || a.start.size() < kComparedStart) return compare(a.start, b.start);
  Input first(a.path, encoding, job, a.member);
  Input second(b.path, encoding, job, b.member);
  const Bytes room(2 * kChunkBytes);
  for (size_t size = 4 * kComparedStart;; size = std::min(2 * size, kChunkBytes)) {
    const std::string_view left(room.data(), first.read({room.data(), size}));
    const std::string_view right(room.data() + size, second.read({room.data() + size, size}));
    if (left != right || left.size() < size) return compare(left, right);
  }
}

// What rotation may have made of the path: access.log.1, access.log-20240305.gz ...
Names rotated_names(const std::filesystem::path& path) {
  Names paths;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(path.parent_path(), ignored)) {
    if (entry.path() != path && entry.path().native().starts_with(path.native())) paths.push_back(entry.path());
  }
  return paths;
}

}  // namespace

bool Fingerprint::advance_to(uint64_t bytes, Input& input) {
  const Bytes room(kChunkBytes);
  while (bytes_ < bytes) {
    const size_t size = input.read({room.data(), std::min<uint64_t>(kChunkBytes, bytes - bytes_)});
    if (size == 0) return false;
    add({room.data(), size});
  }
  return true;
}

Prefix head_of(std::string_view start) {
  // Two lines, since many files share a heading.
  start = start.substr(0, kComparedStart);
  if (const size_t first = start.find('\n'); first != std::string_view::npos) {
    const size_t second = start.find('\n', first + 1);
    start = start.substr(0, (second == std::string_view::npos ? first : second) + 1);
  }
  return {.bytes = start.size(), .checksum = Checksum::of(start)};
}

RepeatFinder::RepeatFinder(std::vector<SourcePosition> sources, std::string encoding, Job& job)
    : sources_(std::move(sources)), encoding_(std::move(encoding)), job_(job) {
  for (size_t place = 0; place < sources_.size(); ++place) {
    const SourcePosition& source = sources_[place];
    Family& family = by_head_[source.head.bytes][source.head.checksum];
    // Of two that end alike, the later is the one whose rows the table still has.
    for (const Prefix& end : {source.whole, source.all}) {
      if (end.bytes > 0) family.by_end[end.bytes][end.checksum] = place;
    }
    family.by_path[source.path] = place;
  }
}

RepeatFinder::Families RepeatFinder::families_of(std::string_view start) const {
  Families families;
  for (const auto& [bytes, by_checksum] : by_head_) {
    if (bytes > start.size()) break;
    const auto family = by_checksum.find(Checksum::of(start.substr(0, bytes)));
    if (family != by_checksum.end()) families.push_back(&family->second);
  }
  return families;
}

Repeat RepeatFinder::find(Input& input) const {
  const Families families = families_of(input.peek());
  if (families.empty()) return {};

  // One pass tests every length at which an earlier file ended, or had its last whole line.
  std::vector<std::pair<uint64_t, const std::unordered_map<uint64_t, size_t>*>> stops;
  for (const Family* family : families) {
    for (const auto& [bytes, by_checksum] : family->by_end) stops.emplace_back(bytes, &by_checksum);
  }
  if (families.size() > 1) std::ranges::sort(stops);
  Repeat repeat;
  Fingerprint seen;
  uint64_t matched = 0;
  for (const auto& [bytes, by_checksum] : stops) {
    if (!seen.advance_to(bytes, input)) break;
    const auto match = by_checksum->find(seen.prefix().checksum);
    if (match == by_checksum->end() || (bytes == matched && match->second < repeat.source)) continue;
    repeat.source = match->second;
    repeat.finishes_line = bytes != sources_[match->second].whole.bytes;
    matched = bytes;
  }

  const uint64_t size = seen.prefix().bytes;
  if (input.peek().empty()) {
    if (size == matched) return {.source = repeat.source, .entirely = true};
    if (const auto original = find_longer_original(input, size, families))
      return {.source = original, .entirely = true};
    input.rewind();
  } else if (repeat.source && !repeat.finishes_line && size == matched) {
    repeat.skipped = seen;
    return repeat;
  } else {
    input.rewind();
  }
  if (repeat.source) {
    const Prefix& whole = sources_[*repeat.source].whole;
    repeat.skipped.advance_to(whole.bytes, input);
    if (repeat.skipped.prefix() != whole) throw Error("{} changed while it was read. Load it again.", input.name());
  }
  return repeat;
}

// The first `size` bytes of the file at `path`, if that still begins with all that was loaded of `source`.
std::optional<Prefix> RepeatFinder::start_of_original(const std::string& path, const SourcePosition& source,
                                                      uint64_t size) const {
  try {
    const auto file = originals_.find(path);
    if (!file) return std::nullopt;
    Input original(file->path, encoding_, job_, file->member);
    if (Checksum::of(original.peek().substr(0, source.head.bytes)) != source.head.checksum) return std::nullopt;
    Fingerprint seen;
    seen.advance_to(size, original);
    const Prefix start = seen.prefix();
    seen.advance_to(source.all.bytes, original);
    return seen.prefix() == source.all ? std::optional(start) : std::nullopt;
  } catch (const std::runtime_error&) {
    job_.stop_if_cancelled();
    return std::nullopt;
  }
}

// A checksum can't show that a file is an earlier, shorter copy of one that was loaded. The loaded file can, while it
// is still there.
std::optional<size_t> RepeatFinder::find_longer_original(Input& input, uint64_t size, const Families& families) const {
  // A start that more files than this share is only a heading.
  constexpr size_t kMostTried = 8;
  std::vector<size_t> places;
  for (const Family* family : families) {
    if (family->by_path.size() > kMostTried) continue;
    for (const auto& [path, place] : family->by_path) places.push_back(place);
  }
  input.rewind();
  Fingerprint copy;
  copy.advance_to(size, input);
  for (const size_t place : places) {
    const SourcePosition& source = sources_[place];
    if (source.all.bytes <= size) continue;
    std::optional<Prefix> start = start_of_original(source.path, source, size);
    for (const std::string& path : start ? Names() : rotated_names(source.path)) {
      if (!start) start = start_of_original(path, source, size);
    }
    if (start == copy.prefix()) return place;
    if (start) continue;
    job_.say(
        fmt::format("{} begins like {}, which is longer and was loaded before but is no longer there to compare. If "
                    "it is an earlier copy, its rows are now in the table twice: run 'footfall undo'.",
                    input.name(), source.path));
  }
  return std::nullopt;
}

std::vector<std::optional<size_t>> find_copies(std::span<const FileToCompare> files, const std::string& encoding,
                                               Job& job) {
  // In byte order, a file stands just before those that begin with it. Equal ones stand last to first.
  std::vector<size_t> order(files.size());
  std::ranges::iota(order, size_t{0});
  std::ranges::reverse(order);
  std::ranges::stable_sort(order, [&](size_t a, size_t b) { return compare(files[a], files[b], encoding, job).less; });
  std::vector<std::optional<size_t>> originals(files.size());
  for (size_t i = order.size(); i-- > 1;) {
    if (compare(files[order[i - 1]], files[order[i]], encoding, job).is_prefix) {
      originals[order[i - 1]] = originals[order[i]].value_or(order[i]);
    }
  }
  return originals;
}

}  // namespace footfall
