// The order of ids inside trails. Work is partitioned by the low byte of the id's code, which spreads ids evenly
// whatever their range, and each partition is small enough to be sorted in the cache.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "store/id_dictionary.h"

namespace footfall {

constexpr int kPartitionBits = 8;
constexpr size_t kPartitions = size_t{1} << kPartitionBits;

inline size_t partition_of(IdCode id) { return id % kPartitions; }

// Sorts items of one partition by their `id`, keeping the order of equal ones. `spare` is as long as `items`, and
// the result lies in one of the two.
template <typename Item>
std::span<Item> sort_partition(std::span<Item> items, std::span<Item> spare) {
  constexpr int kWidestDigit = 12;
  if (items.size() < 64) {
    std::ranges::stable_sort(items, {}, &Item::id);
    return items;
  }
  IdCode low = kNobody;
  IdCode high = 0;
  for (const Item& item : items) {
    low = std::min(low, item.id);
    high = std::max(high, item.id);
  }
  const int bits = std::bit_width((high - low) >> kPartitionBits);
  const int digit_bits = bits <= kWidestDigit ? bits : (bits + 1) / 2;
  const uint32_t mask = (1U << digit_bits) - 1;
  std::vector<uint32_t> next;
  for (int shift = kPartitionBits; shift < kPartitionBits + bits; shift += digit_bits) {
    const auto digit = [=](const Item& item) { return ((item.id - low) >> shift) & mask; };
    next.assign(mask + 1, 0);
    for (const Item& item : items) ++next[digit(item)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), uint32_t{0});
    for (const Item& item : items) spare[next[digit(item)]++] = item;
    std::swap(items, spare);
  }
  return items;
}

}  // namespace footfall
