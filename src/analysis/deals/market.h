// Listings as the price model sees them: plain numbers, with reposts made one offer and junk made unknown.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace footfall::deals {

// Group 0 is the whole market. Each other one is part of a broader one, which comes before it.
struct Group {
  uint32_t parent = 0;
  uint32_t depth = 0;
};

// In the order of the source. NaN is a number that is not known.
struct Listings {
  std::vector<Group> groups{Group{}};
  std::vector<uint32_t> narrowest_group;
  std::vector<double> prices;
  // By column, then by listing.
  std::vector<std::vector<double>> numbers;
};

// An offer is a listing and its exact reposts. Those of a narrowest group lie together. All narrowest groups have the
// same depth.
struct Market {
  explicit Market(const Listings& listings);

  size_t offers() const { return log_prices.size(); }
  size_t depth() const { return groups.back().depth; }

  std::vector<Group> groups;
  std::vector<uint32_t> offer_of_listing;
  // By offer. A price of zero or less is not known.
  std::vector<uint32_t> narrowest_group;
  std::vector<double> log_prices;
  std::vector<std::vector<double>> numbers;
};

// Up to some tens of thousands of the known values, evenly picked, in order.
std::vector<double> sorted_sample(std::span<const double> values);
// `sorted` is not empty.
double quantile(std::span<const double> sorted, double share);

// Runs in parallel over stretches of [0, count) that don't depend on the number of threads, so that sums made by
// stretch are always the same.
constexpr size_t kStretch = 16384;
constexpr size_t stretches_in(size_t count) { return (count + kStretch - 1) / kStretch; }
void for_stretches(size_t count, const std::function<void(size_t first, size_t end)>& body);

}  // namespace footfall::deals
