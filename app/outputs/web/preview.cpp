// A frame travels as one line of JSON, which holds its overlay, and then a JPEG. So the two can
// never be out of step, and the page only has to paint what it is given.
#include "app/outputs/web/preview.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/outputs/text.h"
#include "app/outputs/web/page.h"
#include "io/images/image_buffer.h"
#include "io/images/jpeg_encoder.h"

namespace freckle::app {
namespace {

constexpr int kDefaultPort = 8080;
constexpr int kJpegQuality = 80;

std::string to_json(Point point) { return fmt::format("[{:.2f},{:.2f}]", point.x, point.y); }

std::string to_json(Colour colour) {
  return fmt::format("\"rgba({},{},{},{:.2f})\"", colour.red, colour.green, colour.blue,
                     colour.opacity);
}

template <class Item>
std::string to_json(const std::vector<Item>& items);

std::string to_json(const Patch& patch) {
  return fmt::format(R"({{"corners":{},"colour":{}}})", to_json(patch.corners),
                     to_json(patch.colour));
}

std::string to_json(const Stroke& stroke) {
  return fmt::format(R"({{"points":{},"width":{:.2f},"colour":{}}})", to_json(stroke.points),
                     stroke.width, to_json(stroke.colour));
}

std::string to_json(const Dot& dot) {
  return fmt::format(R"({{"centre":{},"radius":{:.2f},"colour":{}}})", to_json(dot.centre),
                     dot.radius, to_json(dot.colour));
}

std::string to_json(const Label& label) {
  return fmt::format(R"({{"text":{},"start":{},"height":{:.2f},"colour":{}}})",
                     json_string(label.text), to_json(label.start), label.height,
                     to_json(label.colour));
}

template <class Item>
std::string to_json(const std::vector<Item>& items) {
  std::vector<std::string> texts(items.size());
  std::ranges::transform(items, texts.begin(), [](const Item& item) { return to_json(item); });
  return fmt::format("[{}]", fmt::join(texts, ","));
}

std::string header_line(const io::SourceInfo& source, const Overlay& overlay) {
  return fmt::format(
      R"({{"source":{},"mirrored":{},"patches":{},"strokes":{},"dots":{},"labels":{}}})"
      "\n",
      json_string(source.name), source.is_camera, to_json(overlay.patches),
      to_json(overlay.strokes), to_json(overlay.dots), to_json(overlay.labels));
}

}  // namespace

WebPreview::WebPreview(std::string_view address, io::SourceInfo source)
    : source_(std::move(source)), server_(parse_address(address, kDefaultPort), kPage) {}

void WebPreview::write(const Result& result) {
  latency_.record(result);
  if (!server_.is_frame_wanted()) return;
  Overlay overlay = overlay_of(result, source_.is_camera);
  latency_.add_to(overlay, result);
  server_.publish([this, overlay = std::move(overlay), picture = io::copy_of(result.colour())] {
    return header_line(source_, overlay) +
           io::encode_jpeg(picture.view(), JCS_EXT_BGR, kJpegQuality);
  });
}

}  // namespace freckle::app
