#include "rows/interner.h"

#include <utility>

namespace footfall {

void Interner::clear() {
  constexpr size_t kFirstSlots = 64;
  slots_.assign(kFirstSlots, 0);
  starts_.assign(1, 0);
  chars_.clear();
}

uint32_t Interner::add(std::string_view text, uint64_t hash) {
  if (2 * size() >= slots_.size()) {
    for (const uint64_t slot : std::exchange(slots_, std::vector<uint64_t>(slots_.size() * 2))) {
      if (slot != 0) place(slot);
    }
  }
  const auto number = static_cast<uint32_t>(size());
  chars_.append(text);
  starts_.push_back(chars_.size());
  place((hash >> 32 << 32) | (number + 1));
  return number;
}

void Interner::place(uint64_t slot) {
  size_t at = texts().home(slot);
  while (slots_[at] != 0) at = (at + 1) & (slots_.size() - 1);
  slots_[at] = slot;
}

}  // namespace footfall
