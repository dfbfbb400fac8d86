// NumPy arrays as image views.
#pragma once

#include <pybind11/numpy.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "freckle/error.h"
#include "freckle/image.h"

namespace freckle::python {

struct NamedFormat {
  std::string_view name;
  PixelFormat format;
};

// The first with a given number of channels is the default for it, as OpenCV orders them.
inline constexpr std::array<NamedFormat, 8> kFormats = {{{"grey", PixelFormat::kGrey},
                                                         {"bgr", PixelFormat::kBgr},
                                                         {"rgb", PixelFormat::kRgb},
                                                         {"bgra", PixelFormat::kBgra},
                                                         {"rgba", PixelFormat::kRgba},
                                                         {"yuyv", PixelFormat::kYuyv},
                                                         {"nv12", PixelFormat::kNv12},
                                                         {"yuv420", PixelFormat::kNv12}}};

inline PixelFormat format_of(pybind11::ssize_t channels, std::optional<std::string_view> name) {
  std::string fitting;
  for (const NamedFormat& known : kFormats) {
    if (bytes_per_pixel(known.format) != channels) continue;
    if (!name || name == known.name) return known.format;
    fitting += (fitting.empty() ? "" : ", ") + std::string(known.name);
  }
  const std::string has = "the image has " + std::to_string(channels) + " channel(s)";
  if (fitting.empty()) throw Error(has + "; its shape must be (height, width, 1 to 4)");
  throw Error(has + ", so its format is one of " + fitting + ", not '" + std::string(*name) + "'");
}

// Views `array` in place, unless its pixels are out of order (frame[:, ::-1]): then it first
// replaces `array` with an ordered copy.
inline ImageView view_of(pybind11::array& array, std::optional<std::string_view> format_name) {
  if (!pybind11::isinstance<pybind11::array_t<std::uint8_t>>(array)) {
    throw pybind11::type_error("the image must be of uint8, not " +
                               std::string(pybind11::str(array.dtype())));
  }
  if (array.ndim() != 2 && array.ndim() != 3) {
    throw Error("the image's shape must be (height, width) or (height, width, channels)");
  }
  if (std::max(array.shape(0), array.shape(1)) > std::numeric_limits<int>::max()) {
    throw Error("the image is too large");
  }
  const auto channels = array.ndim() == 3 ? array.shape(2) : 1;
  ImageView view{.width = static_cast<int>(array.shape(1)),
                 .height = static_cast<int>(array.shape(0)),
                 .stride = array.shape(1) * channels,
                 .format = format_of(channels, format_name)};
  view.data = static_cast<const std::uint8_t*>(array.data());
  if (view.format == PixelFormat::kNv12) {
    if (view.height % 3 != 0) throw Error("a planar YUV array has height * 3 / 2 rows");
    view.height = view.height / 3 * 2;
  }
  check_image(view);

  const bool in_order = array.strides(0) >= view.stride && array.strides(1) == channels &&
                        (channels == 1 || array.strides(2) == 1);
  if (in_order) {
    view.stride = array.strides(0);
  } else {
    array = array.attr("copy")();
    view.data = static_cast<const std::uint8_t*>(array.data());
  }
  return view;
}

}  // namespace freckle::python
