#include "analysis/deals/curves.h"

#include <algorithm>
#include <cmath>

#include "analysis/deals/matrix.h"

namespace footfall::deals {
namespace {

constexpr size_t kOffersPerKnot = 100;
constexpr size_t kMostKnots = 24;
// Each height is held to zero as if by this many offers.
constexpr double kStiffness = 2;
// Beyond this many standard units a group follows the market's curve, not its own slope.
constexpr double kFarthestTerm = 3;

// Closer in rank toward the ends, where values thin out. The outermost few values count as the end knots.
std::vector<double> choose_knots(std::span<const double> sorted) {
  if (sorted.empty()) return {0};
  const size_t count = std::clamp<size_t>(sorted.size() / kOffersPerKnot, 2, kMostKnots);
  std::vector<double> knots;
  for (size_t i = 0; i < count; ++i) {
    const double even = static_cast<double>(i) / static_cast<double>(count - 1);
    knots.push_back(quantile(sorted, std::clamp(even * even * (3 - (2 * even)), 0.001, 0.999)));
  }
  knots.erase(std::ranges::unique(knots).begin(), knots.end());
  return knots;
}

}  // namespace

Curves::Curves(const Market& market)
    : columns_(market.numbers.size()),
      offers_(market.offers()),
      places_(offers_ * columns_),
      terms_(offers_ * terms(), 1) {
  for (size_t column = 0; column < columns_; ++column) lay_out(column, market.numbers[column]);
}

void Curves::lay_out(size_t column, std::span<const double> values) {
  const std::vector<double> sorted = sorted_sample(values);
  const std::vector<double> knots = choose_knots(sorted);
  const auto unknown = static_cast<uint32_t>(heights_.size());
  // The last is there so that every knot has a next.
  heights_.resize(unknown + knots.size() + 2);

  const double centre = sorted.empty() ? 0 : quantile(sorted, 0.5);
  double unit = sorted.empty() ? 0 : (quantile(sorted, 0.9) - quantile(sorted, 0.1)) / 2.5;
  if (unit == 0) unit = knots.size() > 1 ? knots.back() - knots.front() : 1;

  for_stretches(offers_, [&](size_t first, size_t end) {
    for (size_t offer = first; offer < end; ++offer) {
      Place& place = places_[(offer * columns_) + column];
      double& term = terms_[(offer * terms()) + column + 1];
      if (std::isnan(values[offer])) {
        place = {.knot = unknown, .share = 0};
        term = 0;
        continue;
      }
      const double value = std::clamp(values[offer], knots.front(), knots.back());
      size_t below = 0;
      for (size_t i = 1; i + 1 < knots.size(); ++i) below += knots[i] <= value;
      const double share = knots.size() > 1 ? (value - knots[below]) / (knots[below + 1] - knots[below]) : 0;
      place = {.knot = static_cast<uint32_t>(unknown + 1 + below), .share = static_cast<float>(share)};
      term = std::clamp((value - centre) / unit, -kFarthestTerm, kFarthestTerm);
    }
  });
}

double Curves::at(size_t offer) const {
  double sum = 0;
  for (const auto [knot, share] : std::span(places_).subspan(offer * columns_, columns_)) {
    sum += heights_[knot] + (share * (heights_[knot + 1] - heights_[knot]));
  }
  return sum;
}

// Weighted least squares, for all curves at once.
void Curves::refit(std::span<const double> residuals, std::span<const double> weights) {
  if (offers_ < kOffersPerKnot) return;
  const size_t size = knots();
  // The normal equations, their right side, and the total weight.
  std::vector<std::vector<double>> parts(stretches_in(offers_), std::vector<double>((size * size) + size + 1));
  for_stretches(offers_, [&](size_t first, size_t end) {
    std::vector<double>& sums = parts[first / kStretch];
    for (size_t offer = first; offer < end; ++offer) {
      if (weights[offer] == 0) continue;
      sums.back() += weights[offer];
      const Place* places = places_.data() + (offer * columns_);
      for (size_t a = 0; a < columns_; ++a) {
        const double upper = weights[offer] * places[a].share;
        const double lower = weights[offer] - upper;
        sums[(size * size) + places[a].knot] += lower * residuals[offer];
        sums[(size * size) + places[a].knot + 1] += upper * residuals[offer];
        for (const auto [knot, share] : std::span(places, a + 1)) {
          double* cell = &sums[(places[a].knot * size) + knot];
          cell[0] += lower * (1 - share);
          cell[1] += lower * share;
          cell[size] += upper * (1 - share);
          cell[size + 1] += upper * share;
        }
      }
    }
  });
  std::vector<double> sums(parts[0].size());
  for (const auto& part : parts) std::ranges::transform(sums, part, sums.begin(), std::plus());
  if (sums.back() == 0) return;

  const double stiffness = kStiffness * sums.back() / static_cast<double>(offers_);
  double* pulls = sums.data() + (size * size);
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < i; ++j) sums[(j * size) + i] = sums[(i * size) + j];
    sums[(i * size) + i] += stiffness;
    pulls[i] -= stiffness * heights_[i];
  }
  invert(sums.data(), size);
  for (size_t i = 0; i < size; ++i) heights_[i] += dot(&sums[i * size], pulls, size);
}

}  // namespace footfall::deals
