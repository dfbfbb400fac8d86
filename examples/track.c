// Prints where each nose is, in raw 640x480 grey frames on standard input:
//   ffmpeg -i video.mp4 -s 640x480 -r 30 -pix_fmt gray -f rawvideo - | track_c
#include <freckle/c_api.h>
#include <stdio.h>

int main(void) {
  static uint8_t pixels[640 * 480];
  const FreckleImage frame = {pixels, 640, 480, 640, FRECKLE_GREY};
  FreckleTracker* tracker;
  FreckleStatus status = freckle_tracker_create(NULL, NULL, &tracker);
  for (int n = 0; status == FRECKLE_OK && fread(pixels, sizeof pixels, 1, stdin) == 1; ++n) {
    const FreckleFace* faces;
    size_t count;
    status = freckle_track(tracker, &frame, n / 30.0, &faces, &count);
    for (size_t i = 0; i < count; ++i) {
      const float* nose = faces[i].keypoints[10];  // freckle_keypoint_name(10) is "nose_tip".
      printf("frame %d: face %d has its nose at %.1f, %.1f\n", n, faces[i].id, nose[0], nose[1]);
    }
  }
  if (status != FRECKLE_OK) fprintf(stderr, "%s\n", freckle_last_error());
  freckle_tracker_free(tracker);
  return status;
}
