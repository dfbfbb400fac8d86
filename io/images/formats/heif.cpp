// HEIC and AVIF. Their container holds the rotation, which libheif applies; the standard tells
// readers to ignore its copy in EXIF.
#include <libheif/heif.h>

#include <mutex>

#include "adapters/owned.h"
#include "io/images/formats/formats.h"
#include "io/images/formats/samples.h"

namespace freckle::io {

DecodedImage decode_heif(const EncodedImage& image) {
  static std::once_flag plugins_loaded;
  std::call_once(plugins_loaded, [] { heif_init(nullptr); });
  const auto check = [&](const heif_error& error) {
    if (error.code == heif_error_Ok) return;
    if (error.code == heif_error_Invalid_input || error.code == heif_error_Decoder_plugin_error) {
      image.fail();
    }
    throw Error("it is " + std::string(image.format.name) + ", which libheif cannot decode here (" +
                error.message + "); convert it to JPEG");
  };

  const Owned<heif_context, heif_context_free> file(heif_context_alloc());
  check(heif_context_read_from_memory_without_copy(file.get(), image.bytes.data(),
                                                   image.bytes.size(), nullptr));
  heif_image_handle* primary = nullptr;
  check(heif_context_get_primary_image_handle(file.get(), &primary));
  const Owned<heif_image_handle, heif_image_handle_release> handle(primary);
  check_size(heif_image_handle_get_width(primary), heif_image_handle_get_height(primary));

  const Owned<heif_decoding_options, heif_decoding_options_free> options(
      heif_decoding_options_alloc());
  options->convert_hdr_to_8bit = 1;
  heif_image* rgba = nullptr;
  check(heif_decode_image(primary, &rgba, heif_colorspace_RGB, heif_chroma_interleaved_RGBA,
                          options.get()));
  const Owned<heif_image, heif_image_release> decoded(rgba);
  int stride = 0;
  const std::uint8_t* pixels =
      heif_image_get_plane_readonly(rgba, heif_channel_interleaved, &stride);
  return {flatten(image.wanted, {pixels, heif_image_get_width(rgba, heif_channel_interleaved),
                                 heif_image_get_height(rgba, heif_channel_interleaved), stride})};
}

}  // namespace freckle::io
