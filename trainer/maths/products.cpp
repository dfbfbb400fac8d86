#include "trainer/maths/products.h"

#include <array>
#include <bit>
#include <cstring>
#include <dnnl.hpp>
#include <map>
#include <unordered_map>
#include <vector>

namespace freckle::train {
namespace {

using Desc = dnnl::memory::desc;
using Dims = dnnl::memory::dims;
using Tag = dnnl::memory::format_tag;
using Type = dnnl::memory::data_type;

Type type_of(const Factor& factor) {
  return factor.precision() == Precision::kBfloat16 ? Type::bf16 : Type::f32;
}

int bytes_each(Precision precision) { return precision == Precision::kBfloat16 ? 2 : 4; }

// One operation for one shape. An argument that oneDNN wants in a layout of its own is reordered
// on the way in or out.
class Plan {
 public:
  struct Argument {
    int id;
    Desc ours;
  };

  // The last argument is the result.
  Plan(const dnnl::primitive_desc& operation, const std::array<Argument, 3>& arguments,
       const dnnl::engine& engine)
      : primitive_(operation) {
    for (const auto& [id, layout] : arguments) {
      const dnnl::memory& ours = ours_.emplace_back(layout, engine, nullptr);
      const Desc wanted = operation.query_md(dnnl::query::exec_arg_md, id);
      const dnnl::memory& theirs = theirs_[id] =
          wanted == layout ? ours : dnnl::memory(wanted, engine);
      if (theirs == ours) continue;
      const bool is_result = id == arguments.back().id;
      const auto& [from, to] = is_result ? std::tie(theirs, ours) : std::tie(ours, theirs);
      (is_result ? after_ : before_).push_back({dnnl::reorder(from, to), from, to});
    }
    theirs_[DNNL_ARG_SCRATCHPAD] = dnnl::memory(operation.scratchpad_desc(), engine);
  }

  void run(const dnnl::stream& stream, const Factor& first, const Factor& second, Matrix& result) {
    ours_[0].set_data_handle(const_cast<std::byte*>(first.data()));
    ours_[1].set_data_handle(const_cast<std::byte*>(second.data()));
    ours_[2].set_data_handle(result.data());
    for (Reorder& step : before_) step.reorder.execute(stream, step.from, step.to);
    primitive_.execute(stream, theirs_);
    for (Reorder& step : after_) step.reorder.execute(stream, step.from, step.to);
  }

 private:
  struct Reorder {
    dnnl::reorder reorder;
    dnnl::memory from;
    dnnl::memory to;
  };

  dnnl::primitive primitive_;
  std::vector<dnnl::memory> ours_;
  std::unordered_map<int, dnnl::memory> theirs_;
  std::vector<Reorder> before_;
  std::vector<Reorder> after_;
};

template <class Operation, class... Hint>
auto describer(const dnnl::engine& engine, const Hint&... hint) {
  return [=](const auto&... arguments) {
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);  // Frees a plan from its thread.
#if DNNL_VERSION_MAJOR >= 3
    return typename Operation::primitive_desc(engine, arguments..., hint..., attributes);
#else
    return typename Operation::primitive_desc(typename Operation::desc(arguments...), attributes,
                                              engine, hint...);
#endif
  };
}

// The tensors of a convolution.
struct Tensors {
  Products::Convolution layer;
  Eigen::Index batch;
  Dims strides{layer.shape.stride, layer.shape.stride};
  Dims padding{layer.shape.padding, layer.shape.padding};

  [[nodiscard]] Desc values(Extent e, Type type) const {
    return {{batch, e.channels, e.height, e.width}, type, Tag::nhwc};
  }
  [[nodiscard]] Desc inputs(Type type) const { return values(layer.input, type); }
  [[nodiscard]] Desc outputs(Type type) const {
    return values(layer.shape.output_extent(layer.input), type);
  }
  [[nodiscard]] Desc weights(Type type, Tag tag = Tag::ohwi) const {
    const LayerShape& s = layer.shape;
    return {{s.outputs, s.inputs, s.kernel, s.kernel}, type, tag};
  }

  [[nodiscard]] auto forward(const dnnl::engine& engine, Type type) const {
    return describer<dnnl::convolution_forward>(engine)(
        dnnl::prop_kind::forward_training, dnnl::algorithm::convolution_direct, inputs(type),
        weights(type, Tag::any), outputs(Type::f32), strides, padding, padding);
  }

  [[nodiscard]] auto backward(const dnnl::engine& engine, Type type) const {
    return describer<dnnl::convolution_backward_data>(engine, forward(engine, type))(
        dnnl::algorithm::convolution_direct, inputs(Type::f32), weights(type, Tag::any),
        outputs(type), strides, padding, padding);
  }
};

}  // namespace

Precision fastest_precision() {
  const auto bits = [](dnnl::cpu_isa isa) { return static_cast<unsigned>(isa); };
  const unsigned needed = bits(dnnl::cpu_isa::avx512_core_bf16);
  const bool is_native = (bits(dnnl::get_effective_cpu_isa()) & needed) == needed;
  return is_native ? Precision::kBfloat16 : Precision::kFloat32;
}

Factor& Factor::operator=(const Eigen::Ref<const Matrix>& values) {
  rows_ = values.rows();
  cols_ = values.cols();
  grow(bytes_, values.size() * bytes_each(precision_));
  parallel_for(rows_, cols_, [&](Eigen::Index i) { store(i * cols_, span_of(values.row(i))); });
  return *this;
}

void Factor::store(Eigen::Index first, std::span<const float> values) {
  std::byte* to = bytes_.data() + first * bytes_each(precision_);
  if (precision_ == Precision::kFloat32) {
    std::memcpy(to, values.data(), values.size_bytes());
    return;
  }
  auto* halves = reinterpret_cast<std::uint16_t*>(to);
  for (std::size_t i = 0; i < values.size(); ++i) {
    halves[i] = (std::bit_cast<std::uint32_t>(values[i]) + 0x8000) >> 16;
  }
}

void Factor::cut_patches(const Factor& images, const LayerShape& shape, Extent extent) {
  const Extent out = shape.output_extent(extent);
  precision_ = images.precision_;
  rows_ = images.rows_ * out.height * out.width;
  cols_ = shape.fan_in();
  const int pixel = shape.inputs * bytes_each(precision_);
  const int line = shape.kernel * pixel;
  const int padded_line = (extent.width + 2 * shape.padding) * pixel;
  grow(bytes_, rows_ * shape.kernel * line);
  parallel_for(images.rows_, out.height * out.width * cols_, [&](Eigen::Index i) {
    std::vector<std::byte> padded((extent.height + 2UL * shape.padding) * padded_line);
    for (int y = 0; y < extent.height; ++y) {
      std::memcpy(&padded[(y + shape.padding) * padded_line + shape.padding * pixel],
                  images.data() + (i * extent.height + y) * extent.width * pixel,
                  extent.width * pixel);
    }
    std::byte* to = bytes_.data() + i * out.height * out.width * shape.kernel * line;
    for (int y = 0; y < out.height; ++y) {
      for (int x = 0; x < out.width; ++x) {
        const std::byte* from = &padded[shape.stride * (y * padded_line + x * pixel)];
        for (int row = 0; row < shape.kernel; ++row, to += line) {
          std::memcpy(to, from + row * padded_line, line);
        }
      }
    }
  });
}

struct Products::Plans {
  enum Kind { kMultiply, kConvolve, kConvolveBack };
  using Key = std::array<Eigen::Index, 10>;

  dnnl::engine engine{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream{engine};
  std::map<Key, Plan> plans;
  Factor patches{Precision::kFloat32};

  template <class Make>
  void run(Key key, const Factor& first, const Factor& second, Matrix& result, Make make) {
    key.back() = bytes_each(first.precision());
    auto found = plans.find(key);
    if (found == plans.end()) found = plans.emplace(key, make(type_of(first))).first;
    found->second.run(stream, first, second, result);
  }

  // `out` has its size already, and the factors are read in the shapes that suit it.
  void multiply(const Factor& left, const Factor& right, Transposed transposed, Eigen::Index depth,
                Matrix& out) {
    const bool flip_left = transposed == Transposed::kLeft;
    const bool flip_right = transposed == Transposed::kRight;
    const Key key{kMultiply, out.rows(), depth, out.cols(), flip_left, flip_right};
    run(key, left, right, out, [&](Type type) {
      const Desc a({out.rows(), depth}, type, flip_left ? Tag::ba : Tag::ab);
      const Desc b({depth, out.cols()}, type, flip_right ? Tag::ba : Tag::ab);
      const Desc c({out.rows(), out.cols()}, Type::f32, Tag::ab);
      return Plan(describer<dnnl::matmul>(engine)(a, b, c),
                  {{{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}, {DNNL_ARG_DST, c}}}, engine);
    });
  }

  static Key key_of(Kind kind, const Convolution& layer, const Factor& batch) {
    const LayerShape& s = layer.shape;
    return {kind,      batch.rows(), layer.input.height, layer.input.width, s.inputs,
            s.outputs, s.kernel,     s.stride,           s.padding};
  }
};

Products::Products() : plans_(std::make_unique<Plans>()) {}
Products::Products(Products&&) noexcept = default;
Products::~Products() = default;

void Products::multiply(const Factor& left, const Factor& right, Transposed transposed,
                        Matrix& out) {
  const bool flip_left = transposed == Transposed::kLeft;
  const bool flip_right = transposed == Transposed::kRight;
  out.resize(flip_left ? left.cols() : left.rows(), flip_right ? right.rows() : right.cols());
  plans_->multiply(left, right, transposed, flip_left ? left.rows() : left.cols(), out);
}

void Products::convolve(const Convolution& layer, const Factor& inputs, const Factor& weights,
                        Matrix& outputs) {
  outputs.resize(inputs.rows(), layer.shape.output_extent(layer.input).size());
  const Plans::Key key = Plans::key_of(Plans::kConvolve, layer, inputs);
  plans_->run(key, inputs, weights, outputs, [&](Type type) {
    const Tensors t{layer, inputs.rows()};
    return Plan(t.forward(plans_->engine, type),
                {{{DNNL_ARG_SRC, t.inputs(type)},
                  {DNNL_ARG_WEIGHTS, t.weights(type)},
                  {DNNL_ARG_DST, t.outputs(Type::f32)}}},
                plans_->engine);
  });
}

void Products::convolve_back(const Convolution& layer, const Factor& outputs, const Factor& weights,
                             Matrix& inputs) {
  inputs.resize(outputs.rows(), layer.input.size());
  const Plans::Key key = Plans::key_of(Plans::kConvolveBack, layer, outputs);
  plans_->run(key, outputs, weights, inputs, [&](Type type) {
    const Tensors t{layer, outputs.rows()};
    return Plan(t.backward(plans_->engine, type),
                {{{DNNL_ARG_DIFF_DST, t.outputs(type)},
                  {DNNL_ARG_WEIGHTS, t.weights(type)},
                  {DNNL_ARG_DIFF_SRC, t.inputs(Type::f32)}}},
                plans_->engine);
  });
}

// As a product with the patches, which is quicker than oneDNN's own on images this small.
void Products::correlate(const Convolution& layer, const Factor& inputs, const Factor& outputs,
                         Matrix& weights) {
  const LayerShape& shape = layer.shape;
  const Eigen::Index pixels = outputs.rows() * outputs.cols() / shape.outputs;
  plans_->patches.cut_patches(inputs, shape, layer.input);
  weights.resize(shape.outputs, shape.fan_in());
  plans_->multiply(outputs, plans_->patches, Transposed::kLeft, pixels, weights);
}

}  // namespace freckle::train
