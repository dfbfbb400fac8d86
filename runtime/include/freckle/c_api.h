// The tracker for C99, and for any language that can call C. Link libfreckle_c.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming): constants are in capitals, as C has them.

enum { FRECKLE_KEYPOINT_COUNT = 15 };

typedef enum {
  FRECKLE_OK = 0,
  FRECKLE_BAD_ARGUMENT = 1,  // A null pointer, or an option or image that cannot be used.
  FRECKLE_BAD_MODEL = 2,     // Missing, corrupt, too new, or without a finder.
  FRECKLE_OUT_OF_MEMORY = 3,
  FRECKLE_INTERNAL_ERROR = 4
} FreckleStatus;

// FRECKLE_NV12 reads the first plane alone, so it serves any planar YUV format.
enum {
  FRECKLE_GREY = 0,
  FRECKLE_BGR = 1,
  FRECKLE_RGB = 2,
  FRECKLE_BGRA = 3,
  FRECKLE_RGBA = 4,
  FRECKLE_YUYV = 5,
  FRECKLE_NV12 = 6
};

// NOLINTEND(readability-identifier-naming)

typedef struct {
  const uint8_t* data;
  int32_t width;
  int32_t height;
  ptrdiff_t stride;  // Bytes from one row to the next.
  int32_t format;    // FRECKLE_GREY or another of that list.
} FreckleImage;

// As freckle::TrackerOptions. Start from freckle_default_options().
typedef struct {
  int32_t max_faces;
  int32_t smooth;
  float min_face_size;
  float field_of_view;
} FreckleOptions;

// As freckle::Face. What the model cannot give is NaN.
typedef struct {
  int32_t id;
  float score;
  float keypoints[FRECKLE_KEYPOINT_COUNT][2];  // x and y, in pixels.
  float expected_error[FRECKLE_KEYPOINT_COUNT];
  float yaw, pitch, roll;  // Degrees.
  float x, y, z;           // Centimetres from the camera.
} FreckleFace;

typedef struct FreckleModel FreckleModel;      // May be shared between threads.
typedef struct FreckleTracker FreckleTracker;  // For one thread at a time.

// Why this thread's last failed call failed. Valid until another fails.
const char* freckle_last_error(void);

// Such as "left_eye_center". Null if there is no such keypoint.
const char* freckle_keypoint_name(int32_t index);

FreckleOptions freckle_default_options(void);

FreckleStatus freckle_model_load(const char* path, FreckleModel** model);

// Trackers that use the model keep working. Null is allowed.
void freckle_model_free(FreckleModel* model);

// A null `model` is the built-in one, and null `options` are the defaults.
FreckleStatus freckle_tracker_create(const FreckleModel* model, const FreckleOptions* options,
                                     FreckleTracker** tracker);

// The faces in a frame captured at `time` seconds. They belong to the tracker, and are valid until
// its next call. After a failure, `count` is 0.
FreckleStatus freckle_track(FreckleTracker* tracker, const FreckleImage* frame, double time,
                            const FreckleFace** faces, size_t* count);

// Forgets every face, as after a cut.
FreckleStatus freckle_tracker_reset(FreckleTracker* tracker);

// Null is allowed.
void freckle_tracker_free(FreckleTracker* tracker);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
