#include "analysis/deals/market.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/parallel.h"
#include "base/random.h"

namespace footfall::deals {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// What tells a listing from another. Sorting brings reposts together.
struct Likeness {
  uint32_t group;
  uint64_t numbers;
  double price;
  uint32_t listing;

  auto operator<=>(const Likeness&) const = default;
  bool same_goods(const Likeness& other) const { return group == other.group && numbers == other.numbers; }
  bool same_offer(const Likeness& other) const { return same_goods(other) && price == other.price; }
};

std::vector<Likeness> sorted_likenesses(const Listings& listings) {
  std::vector<Likeness> all(listings.prices.size());
  for_stretches(all.size(), [&](size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) {
      uint64_t hash = 0;
      for (const auto& column : listings.numbers) hash = Random(hash ^ std::bit_cast<uint64_t>(column[i])).next();
      const double price = listings.prices[i] > 0 ? listings.prices[i] : 0;
      all[i] = {listings.narrowest_group[i], hash, price, static_cast<uint32_t>(i)};
    }
  });
  tbb::parallel_sort(all);
  return all;
}

// Where the columns hardly tell goods apart and prices come in a few steps, equal listings are chance, not reposts.
bool equal_by_chance(std::span<const Likeness> sorted) {
  size_t goods = 0;
  size_t offers = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    goods += i == 0 || !sorted[i].same_goods(sorted[i - 1]);
    offers += i == 0 || !sorted[i].same_offer(sorted[i - 1]);
  }
  return offers * 2 <= sorted.size() && goods * 2 <= offers;
}

// Junk, such as a mileage of 9,999,999, lies far from the bulk of the values and beyond a wide gap. A long tail has no
// such gap.
std::pair<double, double> believable_range(std::span<const double> values) {
  const std::vector<double> sorted = sorted_sample(values);
  std::pair range(-kInfinity, kInfinity);
  if (sorted.empty()) return range;
  const double low = quantile(sorted, 0.1);
  const double high = quantile(sorted, 0.9);
  const double bulk = high - low;
  if (bulk == 0) return range;
  for (size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i] - sorted[i - 1] <= bulk) continue;
    const double middle = (sorted[i - 1] + sorted[i]) / 2;
    if (sorted[i - 1] < low - (3 * bulk)) range.first = middle;
    if (sorted[i] > high + (3 * bulk)) range.second = std::min(range.second, middle);
  }
  // The sample may have missed the odd one.
  return {std::max(range.first, sorted.front() - (3 * bulk)), std::min(range.second, sorted.back() + (3 * bulk))};
}

}  // namespace

Market::Market(const Listings& listings)
    : groups(listings.groups), offer_of_listing(listings.prices.size()), numbers(listings.numbers.size()) {
  const std::vector<Likeness> sorted = sorted_likenesses(listings);
  const bool merges = !equal_by_chance(sorted);
  std::vector<uint32_t> first_listings;
  for (size_t i = 0; i < sorted.size(); ++i) {
    if (i == 0 || !merges || !sorted[i].same_offer(sorted[i - 1])) {
      first_listings.push_back(sorted[i].listing);
      narrowest_group.push_back(sorted[i].group);
      log_prices.push_back(sorted[i].price > 0 ? std::log(sorted[i].price) : NAN);
    }
    offer_of_listing[sorted[i].listing] = offers() - 1;
  }
  parallel_for(numbers.size(), [&](size_t column) {
    const std::vector<double>& given = listings.numbers[column];
    const auto [least, most] = believable_range(given);
    numbers[column].reserve(offers());
    for (const uint32_t listing : first_listings) {
      numbers[column].push_back(given[listing] >= least && given[listing] <= most ? given[listing] : NAN);
    }
  });
}

std::vector<double> sorted_sample(std::span<const double> values) {
  constexpr size_t kEnough = 32768;
  std::vector<double> sample;
  const size_t step = std::max<size_t>(1, values.size() / kEnough);
  Random random(0);
  for (size_t first = 0; first + step <= values.size(); first += step) {
    if (const double value = values[first + random.below(step)]; !std::isnan(value)) sample.push_back(value);
  }
  std::ranges::sort(sample);
  return sample;
}

double quantile(std::span<const double> sorted, double share) {
  return sorted[std::lround(share * static_cast<double>(sorted.size() - 1))];
}

void for_stretches(size_t count, const std::function<void(size_t, size_t)>& body) {
  parallel_for(stretches_in(count), [&](size_t i) { body(i * kStretch, std::min(count, (i + 1) * kStretch)); });
}

}  // namespace footfall::deals
