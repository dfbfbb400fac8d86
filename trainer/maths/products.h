// Matrix products and convolutions, through oneDNN. Sums are always float32; the factors are
// bfloat16 where the CPU multiplies that twice as fast.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "freckle/model_spec.h"
#include "scratch.h"
#include "trainer/maths/matrix.h"

namespace freckle::train {

enum class Precision { kFloat32, kBfloat16 };

Precision fastest_precision();

// A matrix in the precision that products read.
class Factor {
 public:
  explicit Factor(Precision precision) : precision_(precision) {}

  Factor& operator=(const Eigen::Ref<const Matrix>& values);

  // Overwrites values from index `first` on. Threads may do so side by side.
  void store(Eigen::Index first, std::span<const float> values);

  // Becomes one row for each place at which `shape`'s kernel meets one of `images`.
  void cut_patches(const Factor& images, const LayerShape& shape, Extent extent);

  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] Eigen::Index rows() const { return rows_; }
  [[nodiscard]] Eigen::Index cols() const { return cols_; }
  [[nodiscard]] const std::byte* data() const { return bytes_.data(); }

 private:
  Precision precision_;
  Eigen::Index rows_ = 0;
  Eigen::Index cols_ = 0;
  AlignedVector<std::byte> bytes_;
};

// For one thread at a time. It keeps the code that oneDNN generates for each shape.
class Products {
 public:
  Products();
  Products(Products&&) noexcept;
  ~Products();

  enum class Transposed { kNeither, kLeft, kRight };
  void multiply(const Factor& left, const Factor& right, Transposed transposed, Matrix& out);

  // Rows of `inputs` and `outputs` are ordered [row][column][channel]; `weights` as in LayerSpec.
  struct Convolution {
    LayerShape shape;
    Extent input;
  };
  void convolve(const Convolution& layer, const Factor& inputs, const Factor& weights,
                Matrix& outputs);
  void convolve_back(const Convolution& layer, const Factor& outputs, const Factor& weights,
                     Matrix& inputs);
  void correlate(const Convolution& layer, const Factor& inputs, const Factor& outputs,
                 Matrix& weights);

 private:
  struct Plans;
  std::unique_ptr<Plans> plans_;
};

}  // namespace freckle::train
