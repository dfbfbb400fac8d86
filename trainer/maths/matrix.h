// The trainer's numbers: one example a row.
#pragma once

#include <Eigen/Core>
#include <span>

namespace freckle::train {

// Compute in these, never in a Map of other memory: Eigen treats the values before an aligned
// address with scalar code, so the last bits would depend on where the allocator put them.
using Matrix = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Row = Eigen::Array<float, 1, Eigen::Dynamic>;

template <class Dense>
auto span_of(Dense&& values) {
  return std::span(values.data(), values.size());
}

// Calls visit(i) for each i below `count`, on all threads if `values_each` makes that worth it.
// Each i must write only its own results, so that they do not depend on the threads.
template <class Visit>
void parallel_for(Eigen::Index count, Eigen::Index values_each, Visit visit) {
#pragma omp parallel for schedule(static) if (count * values_each >= 32768)
  for (Eigen::Index i = 0; i < count; ++i) visit(i);
}

template <class Visit>
void for_each_row(const Matrix& matrix, Visit visit) {
  parallel_for(matrix.rows(), matrix.cols(), visit);
}

// Sums row(i) over the rows of `matrix`, in an order that does not depend on the threads.
template <class RowOf>
Row sum_rows(const Matrix& matrix, RowOf row) {
  constexpr int kParts = 4;
  Matrix parts = Matrix::Zero(kParts, matrix.cols());
  parallel_for(kParts, matrix.size() / kParts, [&](Eigen::Index part) {
    const Eigen::Index end = matrix.rows() * (part + 1) / kParts;
    for (Eigen::Index i = matrix.rows() * part / kParts; i < end; ++i) parts.row(part) += row(i);
  });
  return parts.row(0) + parts.row(1) + parts.row(2) + parts.row(3);
}

inline Row sum_rows(const Matrix& matrix) {
  return sum_rows(matrix, [&](Eigen::Index i) { return matrix.row(i); });
}

}  // namespace freckle::train
