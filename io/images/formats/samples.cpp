#include "io/images/formats/samples.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>

namespace freckle::io {
namespace {

template <class Sample>
const Sample* row_of(const Samples& samples, int y) {
  return reinterpret_cast<const Sample*>(static_cast<const char*>(samples.data) +
                                         y * samples.stride);
}

// Of every `step`th sample, from `first`.
template <class Sample>
Sample largest(const Samples& samples, int first, int step) {
  Sample most = 0;
  for (int y = 0; y < samples.height; ++y) {
    const auto* row = row_of<Sample>(samples, y);
    for (int i = first; i < samples.width * samples.channels; i += step) {
      most = std::max(most, row[i]);
    }
  }
  return most;
}

template <class Sample>
ImageBuffer flatten_as(PixelFormat format, const Samples& samples, float white) {
  const int channels = samples.channels;
  // Many writers leave an unused fourth channel at zero.
  const bool has_alpha = channels % 2 == 0 && largest<Sample>(samples, channels - 1, channels) > 0;
  const float scale = 1 / white;
  const int to_next_colour = channels >= 3 ? 1 : 0;
  ImageBuffer flat;
  flat.reshape(samples.width, samples.height, format);
  std::uint8_t* out = flat.pixels.data();
  for (int y = 0; y < samples.height; ++y) {
    const auto* pixel = row_of<Sample>(samples, y);
    for (int x = samples.width; x > 0; --x, pixel += channels) {
      const float alpha = has_alpha ? scale * pixel[channels - 1] : 1;
      const auto put = [&](float sample) {
        const float shown = scale * sample * (samples.is_premultiplied ? 1 : alpha) + 1 - alpha;
        *out++ = std::min(std::max(0.0F, 255 * shown + 0.5F), 255.0F);  // So that NaN gives 0.
      };
      const float red = pixel[0];
      const float green = pixel[to_next_colour];
      const float blue = pixel[2 * to_next_colour];
      if (format == PixelFormat::kGrey) {
        put(0.299F * red + 0.587F * green + 0.114F * blue);
      } else {
        for (const float sample : {blue, green, red}) put(sample);
      }
    }
  }
  return flat;
}

}  // namespace

ImageBuffer flatten(PixelFormat format, const Samples& samples) {
  if (samples.type == SampleType::k8Bit) return flatten_as<std::uint8_t>(format, samples, 255);
  if (samples.type == SampleType::kFloat) return flatten_as<float>(format, samples, 1);
  // Sensors' 10 or 12 bits are often saved unscaled, and would keep only a few levels.
  const int brightest = largest<std::uint16_t>(samples, 0, 1);
  const int white = brightest < 4096 ? std::max(brightest, 255) : 65535;
  return flatten_as<std::uint16_t>(format, samples, white);
}

}  // namespace freckle::io
