// Each group has a price level and a slope for each adjusting number, which stray a little from those of its broader
// group. That is a Gaussian model on a tree, so one pass up and one down give its exact posterior. How far the groups
// of each depth stray is learnt from the market, and so is how strongly a small group is shrunk.
#pragma once

#include <span>
#include <vector>

#include "analysis/deals/curves.h"

namespace footfall::deals {

class GroupEffects {
 public:
  struct Estimate {
    double mean;
    double variance;
  };

  // Both must outlive this.
  GroupEffects(const Market& market, const Curves& curves);

  // By offer. A weight is one over the target's variance, or 0 to leave the offer out.
  void fit(std::span<const double> targets, std::span<const double> weights);
  Estimate at(size_t offer) const;

 private:
  void gather(std::span<const double> targets, std::span<const double> weights);
  void pass_up(size_t group);
  void pass_down(size_t group, std::span<double> squares, std::span<double> evidence);

  double* vector_of(size_t group) { return &vectors_[group * terms_]; }
  double* matrix_of(size_t group) { return &matrices_[group * terms_ * terms_]; }
  const double* closeness_of(size_t group) const { return &closeness_[market_.groups[group].depth * terms_]; }

  const Market& market_;
  const Curves& curves_;
  size_t terms_;
  // By depth and term: one over the variance of a group's step from its parent.
  std::vector<double> closeness_;
  // By group. First what its offers say (information and precision), then its mean and covariance given a parent of
  // zero, and last its posterior mean and covariance.
  std::vector<double> vectors_;
  std::vector<double> matrices_;
  std::vector<double> scratch_;
};

}  // namespace footfall::deals
