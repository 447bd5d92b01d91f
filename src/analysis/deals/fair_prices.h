// The fair price of every offer, from the other offers: log price is the market's curves plus its groups' effects plus
// heavy-tailed noise, whose size differs from one kind of listing to the next. The same at any number of threads.
#pragma once

#include <span>
#include <vector>

#include "analysis/deals/market.h"
#include "base/job.h"

namespace footfall::deals {

struct FairPrice {
  double log_price = 0;
  // The standard deviation of an honest log price around it, with the doubt about the fair price itself.
  double spread = 0;

  // By how many spreads a price is lower.
  double lead(double asked_log_price) const { return (log_price - asked_log_price) / spread; }
  // False for what is several times too low or too high, beyond doubt, and for NaN.
  bool believes(double asked_log_price) const;
};

// No honest price is this many times lower or higher than the fair one.
constexpr double kUnbelievableRatio = 3;

// `log_prices` stands in for the market's own. An offer whose price is NaN gets a fair price and has no say in any.
std::vector<FairPrice> fair_prices(const Market& market, std::span<const double> log_prices, Job& job);

}  // namespace footfall::deals
