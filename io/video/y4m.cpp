#include "io/video/y4m.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "io/images/stretch.h"
#include "io/sources/source.h"

namespace freckle::io {
namespace {

constexpr std::string_view kSignature = "YUV4MPEG2 ";
constexpr std::string_view kFrameTag = "FRAME";
constexpr std::size_t kMaxLineLength = 4096;
constexpr std::size_t kGrowthStep = std::size_t{4} << 20;
constexpr const char* kCure = "; make it with `ffmpeg -i VIDEO -pix_fmt yuv420p -f yuv4mpegpipe -`";

struct Layout {
  std::string_view name;
  Subsampling subsampling;
  int chroma_planes = 2;
};
constexpr std::array<Layout, 8> kLayouts = {{{"420"},
                                             {"420jpeg"},
                                             {"420mpeg2"},
                                             {"420paldv"},
                                             {"411", {2, 0}},
                                             {"422", {1, 0}},
                                             {"444", {0, 0}},
                                             {"mono", {}, 0}}};

const Layout& find_layout(std::string_view name) {
  const auto layout = std::ranges::find(kLayouts, name, &Layout::name);
  if (layout == kLayouts.end()) throw Error(std::string("its pixels are not 8-bit YUV") + kCure);
  return *layout;
}

// Removes the text up to `separator`, and returns it.
std::string_view take(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

int parse_number(std::string_view text, const char* meaning) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || number < 0) {
    throw Error(std::string("its Y4M header has a bad ") + meaning);
  }
  return number;
}

// 0:0 stands for an unknown rate.
std::optional<double> parse_rate(std::string_view text) {
  const double frames = parse_number(take(text, ':'), "frame rate");
  const double seconds = parse_number(text, "frame rate");
  return frames > 0 && seconds > 0 ? std::optional(frames / seconds) : std::nullopt;
}

double parse_aspect(std::string_view text) {
  const int width = parse_number(take(text, ':'), "pixel aspect");
  return pixel_aspect_of(width, parse_number(text, "pixel aspect"));
}

}  // namespace

Y4mReader::Y4mReader(ReadBytes read) : read_(std::move(read)) {
  std::array<std::uint8_t, kSignature.size()> start{};
  if (read_(start) == 0) throw Error("it is empty");
  if (!std::ranges::equal(start, kSignature)) throw Error(std::string("not Y4M video") + kCure);
  header_ = parse_header(read_line());
}

Y4mReader::Header Y4mReader::parse_header(std::string_view line) {
  Header header;
  while (!line.empty()) {
    const std::string_view field = take(line, ' ');
    if (field.starts_with('W')) header.width = parse_number(field.substr(1), "width");
    if (field.starts_with('H')) header.height = parse_number(field.substr(1), "height");
    if (field.starts_with('F')) {
      header.frame_rate = parse_rate(field.substr(1)).value_or(header.frame_rate);
    }
    if (field.starts_with('A')) header.pixel_aspect = parse_aspect(field.substr(1));
    if (field.starts_with('C')) {
      const Layout& layout = find_layout(field.substr(1));
      header.subsampling = layout.subsampling;
      header.chroma_planes = layout.chroma_planes;
    }
    if (field == "XCOLORRANGE=FULL") header.full_range = true;
  }
  check_size(header.width, header.height);
  return header;
}

std::optional<YuvView> Y4mReader::next() {
  time_ = header_time_ + static_cast<double>(frames_ - frames_before_header_) / header_.frame_rate;
  std::string line = read_line();
  for (; line.starts_with(kSignature); line = read_line()) {
    header_ = parse_header(std::string_view(line).substr(kSignature.size()));
    header_time_ = time_;
    frames_before_header_ = frames_;
  }
  if (line.empty()) return std::nullopt;
  if (!line.starts_with(kFrameTag)) fail("damaged: there is no FRAME marker");

  read_pixels(frame_bytes());
  ++frames_;
  const ImageView luma{pixels_.data(), header_.width, header_.height, header_.width};
  YuvView frame = header_.chroma_planes > 0 ? planar_yuv(luma, header_.subsampling) : YuvView{luma};
  frame.full_range = header_.full_range;
  return frame;
}

std::size_t Y4mReader::frame_bytes() const {
  return static_cast<std::size_t>(header_.width) * header_.height +
         header_.chroma_planes *
             chroma_plane_size(header_.width, header_.height, header_.subsampling);
}

// With a space for its newline, so that only the end of the input is empty.
std::string Y4mReader::read_line() {
  std::string line;
  for (std::uint8_t byte = 0; read_({&byte, 1}) == 1; line += static_cast<char>(byte)) {
    if (byte == '\n') return line + ' ';
    if (line.size() == kMaxLineLength) fail("damaged: a header is above the limit of 4096 bytes");
  }
  if (!line.empty()) fail("cut short");
  return line;
}

void Y4mReader::read_pixels(std::size_t size) {
  for (std::size_t done = 0; done < size; done += kGrowthStep) {
    const std::size_t step = std::min(size - done, kGrowthStep);
    if (pixels_.size() < done + step) pixels_.resize(done + step);
    if (read_(std::span(pixels_).subspan(done, step)) != step) fail("cut short");
  }
}

void Y4mReader::fail(std::string_view problem) const {
  throw LostFrames("at frame " + std::to_string(frames_) + ", the video is " +
                   std::string(problem));
}

}  // namespace freckle::io
