// The text is put together directly: building a JSON tree would take as long as tracking a face.
#include "app/outputs/json_lines.h"

#include "app/outputs/output_file.h"
#include "app/outputs/text.h"

namespace freckle::app {
namespace {

template <class Value, std::size_t Count, class AppendValue>
void append_object(std::string& line, const std::array<std::string_view, Count>& names,
                   const std::array<Value, Count>& values, AppendValue append_value) {
  for (std::size_t i = 0; i < Count; ++i) {
    line += i == 0 ? '{' : ',';
    line += '"';
    line += names[i];
    line += "\":";
    append_value(values[i]);
  }
  line += '}';
}

void append_face(std::string& line, const Face& face) {
  const auto append_pixels = [&](float value) { append_number<kPixelDecimals>(line, value); };
  line += "{\"id\":";
  line += std::to_string(face.id);
  if (face.score) {
    line += ",\"score\":";
    append_number<kScoreDecimals>(line, *face.score);
  }
  line += ",\"keypoints\":";
  append_object(line, kKeypointNames, face.keypoints, [&](Point point) {
    line += '[';
    append_pixels(point.x);
    line += ',';
    append_pixels(point.y);
    line += ']';
  });
  if (face.expected_error) {
    line += ",\"expected_error\":";
    append_object(line, kKeypointNames, *face.expected_error, append_pixels);
  }
  if (face.pose) {
    line += ",\"pose\":";
    append_object(line, kPoseNames, values_of(*face.pose),
                  [&](float value) { append_number<kPoseDecimals>(line, value); });
  }
  line += '}';
}

class JsonLines : public Output {
 public:
  explicit JsonLines(const std::string& path) : file_(path) {}

  void write(const Result& result) override {
    format_json_line(result, line_);
    file_.write(line_);
  }

 private:
  OutputFile file_;
  std::string line_;
};

}  // namespace

void format_json_line(const Result& result, std::string& line) {
  if (result.file.empty()) {
    line = "{\"frame\":";
    line += std::to_string(result.frame);
    line += ",\"time\":";
    append_number<kTimeDecimals>(line, result.time);
  } else {
    line = "{\"file\":";
    line += json_string(result.file);
  }
  line += ",\"faces\":[";
  for (const Face& face : result.faces) {
    if (&face != result.faces.data()) line += ',';
    append_face(line, face);
  }
  line += "]}\n";
}

std::unique_ptr<Output> open_json_lines(const std::string& path) {
  return std::make_unique<JsonLines>(path);
}

}  // namespace freckle::app
