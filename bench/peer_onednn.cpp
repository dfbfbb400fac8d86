#include <algorithm>
#include <cstdint>
#include <oneapi/dnnl/dnnl.hpp>
#include <unordered_map>

#include "bench/peers.h"

namespace freckle::bench {
namespace {

using dnnl::memory;
using Tag = memory::format_tag;
using Type = memory::data_type;

constexpr auto kInference = dnnl::prop_kind::forward_inference;

dnnl::primitive_attr scale_and_rectify(int channels) {
  dnnl::post_ops rectify;
  rectify.append_eltwise(1, dnnl::algorithm::eltwise_relu, 0, 0);
  dnnl::primitive_attr attributes;
  attributes.set_output_scales(1 << 1, std::vector<float>(channels, 0.01F));
  attributes.set_post_ops(rectify);
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return attributes;
}

template <class Primitive>
Work prepare(const typename Primitive::desc& operation, int channels) {
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  const typename Primitive::primitive_desc chosen(operation, scale_and_rectify(channels), engine);
  std::unordered_map<int, memory> arguments;
  for (const int argument :
       {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_BIAS, DNNL_ARG_DST, DNNL_ARG_SCRATCHPAD}) {
    const memory::desc layout = chosen.query_md(dnnl::query::exec_arg_md, argument);
    const memory& buffer = arguments[argument] = memory(layout, engine);
    // As floats these bytes are 0.75 or so: no denormals.
    std::fill_n(static_cast<std::uint8_t*>(buffer.get_data_handle()), layout.get_size(), 0x3F);
  }
  return [engine, arguments, primitive = Primitive(chosen), stream = dnnl::stream(engine)] {
    primitive.execute(stream, arguments);
  };
}

}  // namespace

Work onednn_layer(const LayerShape& shape, Extent input) {
  const Extent output = shape.output_extent(input);
  const memory::desc bias({shape.outputs}, Type::f32, Tag::x);
  if (output.height * output.width == 1) {
    return prepare<dnnl::inner_product_forward>(
        {kInference,
         {{1, shape.fan_in()}, Type::u8, Tag::any},
         {{shape.outputs, shape.fan_in()}, Type::s8, Tag::any},
         bias,
         {{1, shape.outputs}, Type::u8, Tag::any}},
        shape.outputs);
  }
  return prepare<dnnl::convolution_forward>(
      {kInference,
       dnnl::algorithm::convolution_direct,
       {{1, shape.inputs, input.height, input.width}, Type::u8, Tag::any},
       {{shape.outputs, shape.inputs, shape.kernel, shape.kernel}, Type::s8, Tag::any},
       bias,
       {{1, shape.outputs, output.height, output.width}, Type::u8, Tag::any},
       {shape.stride, shape.stride},
       {shape.padding, shape.padding},
       {shape.padding, shape.padding}},
      shape.outputs);
}

}  // namespace freckle::bench
