#include "store/id_dictionary.h"

#include <arrow/array/array_binary.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "base/arrays.h"
#include "base/text.h"

namespace footfall {
namespace {

// An id file is this, then the interner's slots, starts and chars.
struct Header {
  uint64_t slots = 0;
  uint64_t starts = 0;
};

// The share of a job's memory that new ids may fill before they are saved.
constexpr uint64_t kMemoryShare = 16;

// The id's own code if it has one, else kNobody. `readable` bytes may be read from its start.
inline IdCode own_code(std::string_view id, size_t readable) {
  if (id.size() - 1 < 8 && readable >= 8) {
    // All the digits at once, moved up so that the missing ones are leading zeros.
    uint64_t digits = 0;
    std::memcpy(&digits, id.data(), 8);
    digits = (digits ^ 0x3030303030303030) << (8 * (8 - id.size()));
    if ((((digits + 0x7676767676767676) | digits) & 0x8080808080808080) != 0) return kNobody;
    if (id[0] == '0' && id.size() > 1) return kNobody;
    digits = ((digits * 10) + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = ((digits * 100) + (digits >> 16)) & 0x0000ffff0000ffff;
    return static_cast<IdCode>((digits * 10000) + (digits >> 32));
  }
  if (id.size() > 10 || id.empty()) return kNobody;
  const int64_t number = canonical_integer(id).value_or(-1);
  return number >= 0 && number < kFirstTextCode ? static_cast<IdCode>(number) : kNobody;
}

}  // namespace

IdDictionary::IdDictionary(std::shared_ptr<const Snapshot> snapshot) : snapshot_(std::move(snapshot)) {
  for (const IdFile& file : snapshot_->manifest().ids) open(file);
}

IdDictionary::IdDictionary(Transaction& transaction) : snapshot_(transaction.base()), transaction_(&transaction) {
  for (const IdFile& file : transaction.manifest().ids) open(file);
}

void IdDictionary::open(const IdFile& file) {
  ArrayReader reader(snapshot_->read(file.file));
  const Header header = reader.take<Header>(1)[0];
  const auto slots = reader.take<uint64_t>(header.slots);
  const auto starts = reader.take<uint64_t>(header.starts);
  const char* chars = reader.take<char>(starts.back()).data();
  saved_.push_back({.first = first_unsaved(), .texts = {.slots = slots, .starts = starts, .chars = chars}});
}

IdCode IdDictionary::first_unsaved() const {
  return saved_.empty() ? kFirstTextCode : saved_.back().first + static_cast<IdCode>(saved_.back().texts.size());
}

// Leaves in `unknown` the ids that the range lacks.
void IdDictionary::look_up(const Range& range, const arrow::StringArray& ids, std::vector<Unknown>& unknown,
                           std::span<IdCode> codes) {
  // A look-up is three cache misses, each leading to the next. Those of later ids are started early.
  constexpr size_t kAhead = 8;
  const InternedTexts& texts = range.texts;
  const auto likely_start = [&](size_t i) {
    const auto after = static_cast<uint32_t>(texts.slots[texts.home(unknown[i].hash)]);
    return &texts.starts[after == 0 ? 0 : after - 1];
  };
  size_t left = 0;
  for (size_t i = 0; i < unknown.size(); ++i) {
    if (i + (3 * kAhead) < unknown.size()) {
      texts.prefetch(unknown[i + (3 * kAhead)].hash);
      __builtin_prefetch(likely_start(i + (2 * kAhead)));
      __builtin_prefetch(texts.chars + *likely_start(i + kAhead));
    }
    const Unknown id = unknown[i];
    const uint32_t number = texts.find(ids.GetView(id.row), id.hash);
    if (number == InternedTexts::kAbsent) {
      unknown[left++] = id;
    } else {
      codes[id.row] = range.first + number;
    }
  }
  unknown.resize(left);
}

void IdDictionary::encode(const arrow::StringArray& ids, std::span<IdCode> codes) {
  const int32_t* starts = ids.raw_value_offsets();
  const auto* chars = reinterpret_cast<const char*>(ids.raw_data());
  const int32_t end = starts[codes.size()];
  size_t misses = 0;
  for (size_t row = 0; row < codes.size(); ++row) {
    const IdCode code = own_code({chars + starts[row], chars + starts[row + 1]}, end - starts[row]);
    codes[row] = code;
    misses += code == kNobody ? 1 : 0;
  }
  if (misses == 0 && ids.null_count() == 0) return;

  std::vector<Unknown> unknown;
  unknown.reserve(misses);
  for (uint32_t row = 0; row < codes.size(); ++row) {
    if (ids.IsNull(row)) {
      codes[row] = kNobody;
    } else if (codes[row] == kNobody) {
      unknown.push_back({.hash = hash_text({chars + starts[row], chars + starts[row + 1]}), .row = row});
    }
  }
  if (unknown.empty()) return;

  std::shared_lock reading(mutex_);
  for (const Range& range : saved_) look_up(range, ids, unknown, codes);
  look_up({.first = first_unsaved(), .texts = unsaved_.texts()}, ids, unknown, codes);
  if (unknown.empty()) return;
  const uint64_t saves_seen = saves_;
  reading.unlock();

  const std::scoped_lock writing(mutex_);
  if (saves_ != saves_seen) {
    for (const Range& range : saved_) look_up(range, ids, unknown, codes);
  }
  const IdCode first = first_unsaved();
  if (unsaved_.size() + unknown.size() >= kNobody - first) {
    throw Error("A store holds at most {} ids that are not small integers.", with_commas(kNobody - kFirstTextCode));
  }
  for (const Unknown& id : unknown) codes[id.row] = first + unsaved_.intern(ids.GetView(id.row), id.hash);
  if (transaction_ != nullptr && unsaved_.bytes() > transaction_->job().memory() / kMemoryShare) save();
}

void IdDictionary::append_text(IdCode code, std::string& out) const {
  if (code < kFirstTextCode) {
    const fmt::format_int digits(code);
    out.append(digits.data(), digits.size());
  } else if (code >= first_unsaved()) {
    out += unsaved_[code - first_unsaved()];
  } else {
    const Range& range = *(std::ranges::upper_bound(saved_, code, {}, &Range::first) - 1);
    out += range.texts[code - range.first];
  }
}

void IdDictionary::save() {
  if (unsaved_.size() == 0) return;
  std::vector<IdFile>& files = transaction_->manifest().ids;

  // The newest files join this one while they are no larger, which keeps the files few, and look-ups short.
  size_t kept = files.size();
  for (uint64_t bytes = unsaved_.bytes(); kept > 0; --kept) {
    const uint64_t older = files[kept - 1].file.bytes;
    if (older > 2 * bytes || bytes + older > transaction_->job().memory() / kMemoryShare) break;
    bytes += older;
  }
  if (kept < files.size()) {
    Interner joined;
    saved_.push_back({.texts = unsaved_.texts()});
    for (const Range& range : std::span(saved_).subspan(kept)) {
      for (uint32_t number = 0; number < range.texts.size(); ++number) joined.intern(range.texts[number]);
    }
    unsaved_ = std::move(joined);
    saved_.resize(kept);
    files.resize(kept);
  }

  const InternedTexts texts = unsaved_.texts();
  const Header header{.slots = texts.slots.size(), .starts = texts.starts.size()};
  NewFile file(*transaction_, "ids", "ids");
  file.append(bytes_of(std::span(&header, 1)));
  file.append(bytes_of(texts.slots));
  file.append(bytes_of(texts.starts));
  file.append({texts.chars, texts.starts.back()});
  open(files.emplace_back(file.finish(), static_cast<uint32_t>(texts.size())));
  unsaved_.clear();
  ++saves_;
}

}  // namespace footfall
