#include "analysis/deals/group_effects.h"

#include <algorithm>

#include "analysis/deals/matrix.h"

namespace footfall::deals {
namespace {

// The variance of a step in log price before the market has been seen, which counts for as much as one group.
double usual_variance(size_t depth, size_t term) {
  if (depth == 0) return term == 0 ? 100 : 0.25;
  return term == 0 ? 0.25 : 0.0025;
}

}  // namespace

GroupEffects::GroupEffects(const Market& market, const Curves& curves)
    : market_(market), curves_(curves), terms_(curves.terms()), scratch_(2 * terms_ * terms_) {
  for (size_t depth = 0; depth <= market.depth(); ++depth) {
    for (size_t term = 0; term < terms_; ++term) closeness_.push_back(1 / usual_variance(depth, term));
  }
}

void GroupEffects::fit(std::span<const double> targets, std::span<const double> weights) {
  const size_t groups = market_.groups.size();
  gather(targets, weights);
  for (size_t group = groups; group-- > 0;) pass_up(group);
  std::vector<double> squares(closeness_.size());
  std::vector<double> evidence(closeness_.size());
  for (size_t group = 1; group < groups; ++group) pass_down(group, squares, evidence);
  // MacKay's update, for the next fit.
  for (size_t i = terms_; i < closeness_.size(); ++i) {
    closeness_[i] = (evidence[i] + 1) / (squares[i] + usual_variance(i / terms_, i % terms_));
  }
}

void GroupEffects::gather(std::span<const double> targets, std::span<const double> weights) {
  vectors_.assign(market_.groups.size() * terms_, 0);
  matrices_.assign(vectors_.size() * terms_, 0);
  const std::vector<uint32_t>& groups = market_.narrowest_group;
  // A group belongs to the stretch in which it starts.
  const auto next_start = [&](size_t offer) -> size_t {
    return offer == 0 ? 0 : std::ranges::upper_bound(groups, groups[offer - 1]) - groups.begin();
  };
  for_stretches(market_.offers(), [&](size_t first, size_t end) {
    for (size_t offer = next_start(first), stop = next_start(end); offer < stop; ++offer) {
      if (weights[offer] == 0) continue;
      const double* terms = curves_.terms_of(offer);
      double* information = vector_of(groups[offer]);
      double* precision = matrix_of(groups[offer]);
      for (size_t i = 0; i < terms_; ++i) {
        const double weighted = weights[offer] * terms[i];
        information[i] += weighted * targets[offer];
        for (size_t j = 0; j < terms_; ++j) precision[(i * terms_) + j] += weighted * terms[j];
      }
    }
  });
}

void GroupEffects::pass_up(size_t group) {
  const double* closeness = closeness_of(group);
  double* mean = vector_of(group);
  double* covariance = matrix_of(group);
  for (size_t i = 0; i < terms_; ++i) covariance[(i * terms_) + i] += closeness[i];
  invert(covariance, terms_);
  std::copy_n(mean, terms_, scratch_.data());
  for (size_t i = 0; i < terms_; ++i) mean[i] = dot(covariance + (i * terms_), scratch_.data(), terms_);
  if (group == 0) return;

  double* information = vector_of(market_.groups[group].parent);
  double* precision = matrix_of(market_.groups[group].parent);
  for (size_t i = 0; i < terms_; ++i) {
    information[i] += closeness[i] * mean[i];
    precision[(i * terms_) + i] += closeness[i];
    for (size_t j = 0; j < terms_; ++j) {
      precision[(i * terms_) + j] -= closeness[i] * covariance[(i * terms_) + j] * closeness[j];
    }
  }
}

// Also adds, by depth and term, the squared step from the parent and the share of it that the offers determine.
void GroupEffects::pass_down(size_t group, std::span<double> squares, std::span<double> evidence) {
  const double* closeness = closeness_of(group);
  const double* parent_mean = vector_of(market_.groups[group].parent);
  const double* parent_covariance = matrix_of(market_.groups[group].parent);
  double* mean = vector_of(group);
  double* covariance = matrix_of(group);

  // How the group follows its parent, and the covariance of the two.
  double* follows = scratch_.data();
  double* shared = follows + (terms_ * terms_);
  for (size_t i = 0; i < terms_; ++i) {
    double* row = follows + (i * terms_);
    for (size_t j = 0; j < terms_; ++j) row[j] = covariance[(i * terms_) + j] * closeness[j];
    for (size_t j = 0; j < terms_; ++j) shared[(i * terms_) + j] = dot(row, parent_covariance + (j * terms_), terms_);
    mean[i] += dot(row, parent_mean, terms_);
  }
  for (size_t i = 0; i < terms_; ++i) {
    for (size_t j = 0; j < terms_; ++j) {
      covariance[(i * terms_) + j] += dot(shared + (i * terms_), follows + (j * terms_), terms_);
    }
    const size_t diagonal = (i * terms_) + i;
    const double step = mean[i] - parent_mean[i];
    const double step_variance = covariance[diagonal] + parent_covariance[diagonal] - (2 * shared[diagonal]);
    const size_t place = (market_.groups[group].depth * terms_) + i;
    squares[place] += step * step;
    evidence[place] += 1 - (step_variance * closeness[i]);
  }
}

GroupEffects::Estimate GroupEffects::at(size_t offer) const {
  const size_t start = market_.narrowest_group[offer] * terms_;
  const double* terms = curves_.terms_of(offer);
  double variance = 0;
  for (size_t i = 0; i < terms_; ++i) variance += terms[i] * dot(&matrices_[(start + i) * terms_], terms, terms_);
  return {.mean = dot(&vectors_[start], terms, terms_), .variance = variance};
}

}  // namespace footfall::deals
