#include <webp/decode.h>
#include <webp/demux.h>

#include "adapters/owned.h"
#include "io/images/exif.h"
#include "io/images/formats/formats.h"
#include "io/images/formats/samples.h"

namespace freckle::io {
namespace {

Orientation orientation_of(const WebPDemuxer* chunks) {
  WebPChunkIterator exif{};
  if (WebPDemuxGetChunk(chunks, "EXIF", 1, &exif) == 0) return {};
  const std::optional<Orientation> found = exif_orientation({exif.chunk.bytes, exif.chunk.size});
  WebPDemuxReleaseChunkIterator(&exif);
  return found.value_or(Orientation{});
}

}  // namespace

// The decoder of animations reads a still as one of a single frame.
DecodedImage decode_webp(const EncodedImage& image) {
  const WebPData data{image.bytes.data(), image.bytes.size()};
  int width = 0;
  int height = 0;
  if (WebPGetInfo(data.bytes, data.size, &width, &height) == 0) image.fail();
  check_size(width, height);

  const Owned<WebPAnimDecoder, WebPAnimDecoderDelete> decoder(WebPAnimDecoderNew(&data, nullptr));
  std::uint8_t* rgba = nullptr;
  int time = 0;
  if (!decoder || WebPAnimDecoderGetNext(decoder.get(), &rgba, &time) == 0) image.fail();
  return {flatten(image.wanted, {rgba, width, height, 4 * width}),
          orientation_of(WebPAnimDecoderGetDemuxer(decoder.get()))};
}

}  // namespace freckle::io
