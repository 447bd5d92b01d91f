#include "analysis/deals/fair_prices.h"

#include <algorithm>
#include <cmath>

#include "analysis/deals/group_effects.h"

namespace footfall::deals {
namespace {

constexpr int kRounds = 8;
// The noise is Student's t with these degrees of freedom.
constexpr double kFreedom = 4;
// A normal deviation over the scale that such a t fits to it.
constexpr double kSpreadPerScale = 1.2;
// Prices that agree exactly still leave a doubt of 2%.
constexpr double kLeastNoise = 0.02 * 0.02;
// A kind of listing has noise of its own once it has about this many offers.
constexpr double kOffersForOwnNoise = 20;

class Fit {
 public:
  Fit(const Market& market, std::span<const double> log_prices)
      : market_(market),
        log_prices_(log_prices),
        curves_(market),
        effects_(market, curves_),
        fair_(market.offers()),
        trust_(market.offers()),
        noise_(market.offers()),
        weights_(market.offers()),
        residuals_(market.offers()),
        surprises_(market.offers()) {
    start();
  }

  void improve() {
    for_each_offer([&](size_t offer) { weights_[offer] = trust_[offer] / noise_[offer]; });
    curves_.refit(residuals_, weights_);
    for_each_offer([&](size_t offer) { residuals_[offer] = log_prices_[offer] - centre_ - curves_.at(offer); });
    effects_.fit(residuals_, weights_);
    for_each_offer([&](size_t offer) { judge(offer); });
    refit_noise();
  }

  std::vector<FairPrice> finish() { return std::move(fair_); }

 private:
  void for_each_offer(const auto& body) const {
    for_stretches(market_.offers(), [&](size_t first, size_t end) {
      for (size_t offer = first; offer < end; ++offer) body(offer);
    });
  }

  // Prices far from the whole market's start with no say, or a group of placeholders would vouch for one another.
  void start() {
    const std::vector<double> sorted = sorted_sample(log_prices_);
    centre_ = sorted.empty() ? 0 : quantile(sorted, 0.5);
    std::vector<double> distances{0};
    for (const double log_price : sorted) distances.push_back(std::abs(log_price - centre_));
    std::ranges::sort(distances);
    const double deviation = 1.48 * quantile(distances, 0.5);
    const double reach = std::max(3.5 * deviation, std::log(30));
    for_each_offer([&](size_t offer) {
      residuals_[offer] = log_prices_[offer] - centre_;
      trust_[offer] = std::abs(residuals_[offer]) <= reach ? 1 : 0;
      noise_[offer] = std::clamp(deviation * deviation, kLeastNoise, 0.3 * 0.3);
    });
  }

  void judge(size_t offer) {
    auto [effect, doubt] = effects_.at(offer);
    residuals_[offer] -= effect;
    if (weights_[offer] > 0) {
      // Takes the offer's own price back out of the estimate, exactly.
      const double others = std::max(1 - (weights_[offer] * doubt), 1e-9);
      effect -= residuals_[offer] * (1 - others) / others;
      doubt /= others;
    }
    FairPrice& fair = fair_[offer];
    const double scale = std::sqrt(doubt + noise_[offer]);
    fair = {.log_price = centre_ + curves_.at(offer) + effect, .spread = kSpreadPerScale * scale};

    double trust = 0;
    surprises_[offer] = NAN;
    if (fair.believes(log_prices_[offer])) {
      const double miss = (log_prices_[offer] - fair.log_price) / scale;
      trust = (kFreedom + 1) / (kFreedom + (miss * miss));
      surprises_[offer] = trust * miss * miss * noise_[offer];
    }
    // Only part of the way, or two offers that contradict each other would swing in and out together.
    trust_[offer] += 0.7 * (trust - trust_[offer]);
  }

  // The noise is a product of factors: for the whole market, for each number's range, and for each group.
  void refit_noise() {
    std::ranges::fill(noise_, 1);
    scale_noise(1, 0, [](size_t) { return 0; });
    for (size_t column = 0; column < market_.numbers.size(); ++column) {
      scale_noise(curves_.knots(), kOffersForOwnNoise, [&](size_t offer) { return curves_.knot_of(offer, column); });
    }
    std::vector<uint32_t> ancestors(market_.groups.size());
    for (size_t depth = 1; depth <= market_.depth(); ++depth) {
      for (uint32_t group = 0; group < ancestors.size(); ++group) {
        ancestors[group] = market_.groups[group].depth <= depth ? group : ancestors[market_.groups[group].parent];
      }
      scale_noise(ancestors.size(), kOffersForOwnNoise,
                  [&](size_t offer) { return ancestors[market_.narrowest_group[offer]]; });
    }
  }

  void scale_noise(size_t kinds, double shrinkage, const auto& kind_of) {
    std::vector<double> factors(kinds, shrinkage);
    std::vector<double> counts(kinds, shrinkage);
    for (size_t offer = 0; offer < noise_.size(); ++offer) {
      if (std::isnan(surprises_[offer])) continue;
      factors[kind_of(offer)] += surprises_[offer] / noise_[offer];
      ++counts[kind_of(offer)];
    }
    for (size_t kind = 0; kind < kinds; ++kind) factors[kind] = counts[kind] > 0 ? factors[kind] / counts[kind] : 1;
    for_each_offer(
        [&](size_t offer) { noise_[offer] = std::max(noise_[offer] * factors[kind_of(offer)], kLeastNoise); });
  }

  const Market& market_;
  std::span<const double> log_prices_;
  double centre_ = 0;
  Curves curves_;
  GroupEffects effects_;

  // By offer.
  std::vector<FairPrice> fair_;
  // About 1 for a usual price, and 0 for junk.
  std::vector<double> trust_;
  // The variance of an honest log price.
  std::vector<double> noise_;
  std::vector<double> weights_;
  std::vector<double> residuals_;
  // What the offer alone says that its noise is. NaN for junk.
  std::vector<double> surprises_;
};

}  // namespace

bool FairPrice::believes(double asked_log_price) const {
  return std::abs(log_price - asked_log_price) < std::max(std::log(kUnbelievableRatio), 3 * spread);
}

std::vector<FairPrice> fair_prices(const Market& market, std::span<const double> log_prices, Job& job) {
  Fit fit(market, log_prices);
  for (int round = 0; round < kRounds; ++round) {
    job.stop_if_cancelled();
    job.progress("Fitting prices", round, kRounds);
    fit.improve();
  }
  return fit.finish();
}

}  // namespace footfall::deals
