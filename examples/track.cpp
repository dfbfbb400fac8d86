// Prints where each nose is, in raw 640x480 grey frames on standard input:
//   ffmpeg -i video.mp4 -s 640x480 -r 30 -pix_fmt gray -f rawvideo - | track_cpp
#include <freckle/freckle.h>

#include <cstdio>
#include <vector>

int main() {
  std::vector<std::uint8_t> pixels(640 * 480);
  const freckle::ImageView frame{pixels.data(), 640, 480, 640, freckle::PixelFormat::kGrey};
  freckle::Tracker tracker;
  for (int n = 0; std::fread(pixels.data(), pixels.size(), 1, stdin) == 1; ++n) {
    for (const freckle::Face& face : tracker.track(frame, n / 30.0)) {
      const freckle::Point nose = face.keypoints[freckle::kNoseTip];
      std::printf("frame %d: face %d has its nose at %.1f, %.1f\n", n, face.id, nose.x, nose.y);
    }
  }
}
