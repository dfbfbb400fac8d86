#include <png.h>

#include <algorithm>
#include <bit>
#include <csetjmp>

#include "io/images/exif.h"
#include "io/images/formats/formats.h"
#include "io/images/formats/samples.h"

namespace freckle::io {
namespace {

class PngReader {
 public:
  explicit PngReader(const EncodedImage& image) : image_(image), unread_(image.bytes) {
    png_set_read_fn(png_, this, read);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // check_size() says more.
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  DecodedImage decode() {
    run([&] { png_read_info(png_, info_); });
    const auto width = static_cast<int>(png_get_image_width(png_, info_));
    const auto height = static_cast<int>(png_get_image_height(png_, info_));
    check_size(width, height);
    run([&] {
      png_set_expand(png_);  // Palettes and transparent colours become channels.
      png_set_interlace_handling(png_);
      if (std::endian::native == std::endian::little) png_set_swap(png_);
      png_read_update_info(png_, info_);
    });

    const auto stride = static_cast<std::ptrdiff_t>(png_get_rowbytes(png_, info_));
    std::vector<png_byte> pixels(static_cast<std::size_t>(stride) * height);
    std::vector<png_bytep> rows(height);
    for (int y = 0; y < height; ++y) rows[y] = pixels.data() + y * stride;
    run([&] {
      png_read_image(png_, rows.data());
      png_read_end(png_, info_);  // EXIF may follow the pixels.
    });
    const auto type = png_get_bit_depth(png_, info_) == 16 ? SampleType::k16Bit : SampleType::k8Bit;
    return {flatten(image_.wanted,
                    {pixels.data(), width, height, stride, png_get_channels(png_, info_), type}),
            orientation()};
  }

 private:
  // A failure jumps out of `calls`, which must therefore own nothing.
  template <class Calls>
  void run(Calls calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) image_.fail();
    calls();
  }

  static void read(png_structp png, png_bytep out, std::size_t count) {
    std::span<const std::uint8_t>& unread = static_cast<PngReader*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) png_longjmp(png, 1);
    std::copy_n(unread.begin(), count, out);
    unread = unread.subspan(count);
  }

  // libpng's own handlers would print.
  static void fail(png_structp png, png_const_charp /*message*/) { png_longjmp(png, 1); }
  static void ignore(png_structp /*png*/, png_const_charp /*message*/) {}

  [[nodiscard]] Orientation orientation() const {
    png_bytep exif = nullptr;
    png_uint_32 size = 0;
    png_get_eXIf_1(png_, info_, &size, &exif);
    return exif_orientation({exif, size}).value_or(Orientation{});
  }

  const EncodedImage& image_;
  std::span<const std::uint8_t> unread_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore);
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

DecodedImage decode_png(const EncodedImage& image) { return PngReader(image).decode(); }

}  // namespace freckle::io
