#include "app/outputs/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/outputs/output_file.h"
#include "app/outputs/text.h"

namespace freckle::app {
namespace {

// Each name follows a comma.
std::string face_header(CsvColumns columns) {
  std::string header = columns.score ? ",id,score" : ",id";
  for (const auto name : kKeypointNames) header += fmt::format(",{0}_x,{0}_y", name);
  if (columns.expected_error) {
    for (const auto name : kKeypointNames) header += fmt::format(",{}_error", name);
  }
  if (columns.pose) {
    for (const auto name : kPoseNames) header += fmt::format(",pose_{}", name);
  }
  return header;
}

class Csv : public Output {
 public:
  Csv(const std::string& path, CsvColumns columns) : file_(path), columns_(columns) {
    const std::string header = face_header(columns);
    no_face_.assign(std::ranges::count(header, ','), ',');
    file_.write((columns.file ? "file" : "frame,time") + header + '\n');
  }

  void write(const Result& result) override {
    rows_.clear();
    for (const Face& face : result.faces) {
      start_row(result);
      append_face(face);
      rows_ += '\n';
    }
    if (result.faces.empty()) {
      start_row(result);
      rows_ += no_face_ + '\n';
    }
    file_.write(rows_);
  }

 private:
  template <int Decimals>
  void append_cell(double value) {
    rows_ += ',';
    append_number<Decimals>(rows_, value, "");
  }

  void start_row(const Result& result) {
    if (columns_.file) {
      rows_ += csv_file_name(result.file);
    } else {
      rows_ += std::to_string(result.frame);
      append_cell<kTimeDecimals>(result.time);
    }
  }

  void append_face(const Face& face) {
    rows_ += ',' + std::to_string(face.id);
    if (columns_.score) append_cell<kScoreDecimals>(face.score.value_or(NAN));
    for (const Point point : face.keypoints) {
      append_cell<kPixelDecimals>(point.x);
      append_cell<kPixelDecimals>(point.y);
    }
    for (int k = 0; columns_.expected_error && k < kKeypointCount; ++k) {
      append_cell<kPixelDecimals>(face.expected_error ? (*face.expected_error)[k] : NAN);
    }
    if (!columns_.pose) return;
    for (const float value : values_of(face.pose.value_or(HeadPose{}))) {
      append_cell<kPoseDecimals>(face.pose ? value : NAN);
    }
  }

  OutputFile file_;
  CsvColumns columns_;
  std::string no_face_;
  std::string rows_;
};

}  // namespace

std::unique_ptr<Output> open_csv(const std::string& path, CsvColumns columns) {
  return std::make_unique<Csv>(path, columns);
}

}  // namespace freckle::app
