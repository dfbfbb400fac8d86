// dlib's detector and 68-point shape predictor: the peer in tests and benchmarks.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "freckle/image.h"
#include "freckle/keypoints.h"

namespace freckle::adapters {

// Where Debian's libdlib-data puts it.
inline constexpr const char* kDlibShapeModel =
    "/usr/share/dlib/shape_predictor_68_face_landmarks.dat";

// As dlib's detector draws it. The shape predictor is far worse from any other box.
struct DlibBox {
  long left = 0;
  long top = 0;
  long right = 0;
  long bottom = 0;
};

// Grey images are read in place, so timing these calls on one times dlib alone.
class DlibLandmarks {
 public:
  explicit DlibLandmarks(const std::filesystem::path& model = kDlibShapeModel);
  ~DlibLandmarks();

  std::vector<DlibBox> detect(const ImageView& image);  // Best first.
  [[nodiscard]] Shape predict(const ImageView& image, const DlibBox& box) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace freckle::adapters
