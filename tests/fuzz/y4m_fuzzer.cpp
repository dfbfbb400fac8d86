// Reads a Y4M stream, and every pixel of its frames. Only freckle::Error may come of a bad one.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "freckle/error.h"
#include "io/video/y4m.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  std::span<const std::uint8_t> rest(data, size);
  freckle::io::Y4mReader reader([&](std::span<std::uint8_t> out) {
    const std::size_t count = std::min(out.size(), rest.size());
    std::copy_n(rest.begin(), count, out.begin());
    rest = rest.subspan(count);
    return count;
  });
  freckle::io::ImageBuffer bgr;
  while (const auto frame = reader.next()) {
    freckle::check_image(freckle::io::to_bgr(*frame, bgr));
    if (!std::isfinite(reader.time())) std::abort();
  }
  return 0;
} catch (const freckle::Error&) {
  return 0;
}
