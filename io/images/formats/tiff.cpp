#include <tiffio.h>

#include <mutex>

#include "adapters/owned.h"
#include "io/images/exif.h"
#include "io/images/formats/formats.h"
#include "io/images/formats/samples.h"

namespace freckle::io {
namespace {

template <class Value = std::uint16_t>
Value field(TIFF* tiff, std::uint32_t tag) {
  Value value = 0;
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

// For plain rows of 16-bit or float samples, which libtiff's RGBA would cut to 8 bits or refuse.
std::optional<SampleType> deep_type(TIFF* tiff) {
  const int colours = field(tiff, TIFFTAG_PHOTOMETRIC);
  const int bits = field(tiff, TIFFTAG_BITSPERSAMPLE);
  const int format = field(tiff, TIFFTAG_SAMPLEFORMAT);
  if (TIFFIsTiled(tiff) != 0 || field(tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG ||
      field(tiff, TIFFTAG_SAMPLESPERPIXEL) > 4 ||
      (colours != PHOTOMETRIC_MINISBLACK && colours != PHOTOMETRIC_RGB)) {
    return std::nullopt;
  }
  if (bits == 16 && format == SAMPLEFORMAT_UINT) return SampleType::k16Bit;
  if (bits == 32 && format == SAMPLEFORMAT_IEEEFP) return SampleType::kFloat;
  return std::nullopt;
}

ImageBuffer read_rows(const EncodedImage& image, TIFF* tiff, int width, int height,
                      SampleType type) {
  const std::ptrdiff_t stride = TIFFScanlineSize(tiff);
  std::vector<std::uint8_t> pixels(static_cast<std::size_t>(stride) * height);
  for (int y = 0; y < height; ++y) {
    if (TIFFReadScanline(tiff, pixels.data() + y * stride, y, 0) < 0) image.fail();
  }
  const int channels = field(tiff, TIFFTAG_SAMPLESPERPIXEL);
  return flatten(image.wanted, {pixels.data(), width, height, stride, channels, type});
}

ImageBuffer read_rgba(const EncodedImage& image, TIFF* tiff, int width, int height) {
  std::string reason(1024, '\0');
  if (TIFFRGBAImageOK(tiff, reason.data()) == 0) {
    reason.resize(reason.find('\0'));
    throw Error("libtiff cannot read this kind of TIFF (" + reason + "); convert it to JPEG");
  }
  std::vector<std::uint32_t> rgba(static_cast<std::size_t>(width) * height);
  // libtiff can flip but not transpose, so it is asked for the rows as they are stored.
  if (TIFFReadRGBAImageOriented(tiff, width, height, rgba.data(), field(tiff, TIFFTAG_ORIENTATION),
                                /*stop_on_error=*/1) == 0) {
    image.fail();
  }
  return flatten(image.wanted, {rgba.data(), width, height, 4 * width, 4, SampleType::k8Bit,
                                /*is_premultiplied=*/true});
}

}  // namespace

DecodedImage decode_tiff(const EncodedImage& image) {
  static std::once_flag silenced;
  std::call_once(silenced, [] {
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
  });
  const Owned<TIFF, TIFFClose> file(TIFFOpen(image.path.c_str(), "r"));
  TIFF* tiff = file.get();
  if (tiff == nullptr) image.fail();
  if ((field<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0) {
    throw Error("it starts with a thumbnail, as a camera's raw file does; convert it to JPEG");
  }
  const auto width = field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
  const auto height = field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
  check_size(width, height);

  const std::optional<SampleType> type = deep_type(tiff);
  return {
      type ? read_rows(image, tiff, width, height, *type) : read_rgba(image, tiff, width, height),
      orientation_of_exif_code(field(tiff, TIFFTAG_ORIENTATION))};
}

}  // namespace freckle::io
