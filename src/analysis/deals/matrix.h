// The little linear algebra of the price model. A matrix is square, symmetric and stored by rows.
#pragma once

#include <cstddef>
#include <span>

namespace footfall::deals {

inline double dot(const double* a, const double* b, size_t size) {
  double sum = 0;
  for (size_t i = 0; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

// In place, by sweeping. The matrix is positive definite, so it needs no pivoting.
inline void invert(double* matrix, size_t size) {
  for (size_t pivot = 0; pivot < size; ++pivot) {
    double* own = matrix + (pivot * size);
    const double scale = 1 / own[pivot];
    own[pivot] = 1;
    for (double& value : std::span(own, size)) value *= scale;
    for (double* row = matrix; row < matrix + (size * size); row += size) {
      if (row == own) continue;
      const double factor = row[pivot];
      row[pivot] = 0;
      for (size_t i = 0; i < size; ++i) row[i] -= factor * own[i];
    }
  }
}

}  // namespace footfall::deals
