// How each adjusting number moves the log price across the whole market: a line through knots at its quantiles, and a
// step for "not known". A small market gets no bends, which one listing could pull toward itself.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/deals/market.h"

namespace footfall::deals {

class Curves {
 public:
  explicit Curves(const Market& market);

  // The sum of the curves.
  double at(size_t offer) const;
  // Moves the curves to take up what they can of the residuals.
  void refit(std::span<const double> residuals, std::span<const double> weights);

  // 1, then each number in standard units, which is 0 where it is not known.
  size_t terms() const { return columns_ + 1; }
  const double* terms_of(size_t offer) const { return &terms_[offer * terms()]; }

  // The stretch of a curve on which an offer lies, numbered across all curves.
  size_t knots() const { return heights_.size(); }
  uint32_t knot_of(size_t offer, size_t column) const { return places_[(offer * columns_) + column].knot; }

 private:
  // `share` of the way from `knot` to the next.
  struct Place {
    uint32_t knot;
    float share;
  };

  void lay_out(size_t column, std::span<const double> values);

  size_t columns_;
  size_t offers_;
  std::vector<Place> places_;
  std::vector<double> terms_;
  std::vector<double> heights_;
};

}  // namespace footfall::deals
