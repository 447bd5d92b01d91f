// Numbers distinct texts 0, 1, 2 ... in the order of first sight, and keeps a copy of each. For one thread, or for
// many that only find().
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.h"

namespace footfall {

// The interner's arrays, wherever they lie: they hold no pointers, so they work from a mapped file too.
struct InternedTexts {
  static constexpr uint32_t kAbsent = ~uint32_t{0};

  // Open addressing over a power of two of slots. A slot is 0, or the hash's high half and the number plus one.
  std::span<const uint64_t> slots;
  // Text n is chars[starts[n] .. starts[n + 1]).
  std::span<const uint64_t> starts;
  const char* chars = nullptr;

  size_t size() const { return starts.size() - 1; }
  std::string_view operator[](uint32_t number) const {
    return {chars + starts[number], starts[number + 1] - starts[number]};
  }

  size_t home(uint64_t hash) const { return (hash >> 32) & (slots.size() - 1); }
  void prefetch(uint64_t hash) const { __builtin_prefetch(&slots[home(hash)]); }

  uint32_t find(std::string_view text, uint64_t hash) const {
    for (size_t at = home(hash);; at = (at + 1) & (slots.size() - 1)) {
      const uint64_t slot = slots[at];
      const uint32_t number = static_cast<uint32_t>(slot) - 1;
      if (slot == 0 || ((slot ^ hash) >> 32 == 0 && (*this)[number] == text)) return number;
    }
  }
};

class Interner {
 public:
  Interner() { clear(); }

  InternedTexts texts() const { return {.slots = slots_, .starts = starts_, .chars = chars_.data()}; }
  size_t size() const { return starts_.size() - 1; }
  size_t bytes() const { return chars_.size() + ((slots_.size() + starts_.size()) * sizeof(uint64_t)); }
  std::string_view operator[](uint32_t number) const { return texts()[number]; }

  // `hash` is hash_text(text). The text is new if the result equals size() before the call.
  uint32_t intern(std::string_view text, uint64_t hash) {
    const uint32_t number = texts().find(text, hash);
    return number != InternedTexts::kAbsent ? number : add(text, hash);
  }
  uint32_t intern(std::string_view text) { return intern(text, hash_text(text)); }

  void clear();

 private:
  uint32_t add(std::string_view text, uint64_t hash);
  void place(uint64_t slot);

  std::vector<uint64_t> slots_;
  std::vector<uint64_t> starts_;
  std::string chars_;
};

}  // namespace footfall
