// freckle for C99, and for any language that can call C. Link libfreckle_c. Text is UTF-8.
#pragma once

#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define FRECKLE_API __attribute__((visibility("default")))
#elif defined(FRECKLE_BUILDING_DLL)
#define FRECKLE_API __declspec(dllexport)
#else
#define FRECKLE_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(readability-identifier-naming): constants are in capitals, as C has them.

enum { FRECKLE_KEYPOINT_COUNT = 15, FRECKLE_LANDMARK_COUNT = 68, FRECKLE_BLENDSHAPE_COUNT = 52 };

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

// As freckle::PredictorOptions. Start from freckle_default_predictor_options().
typedef struct {
  float min_face_width;
  float field_of_view;
  float min_score;  // NaN is the model's own.
} FrecklePredictorOptions;

// As freckle::Face. What the model cannot give is NaN.
typedef struct {
  int32_t id;
  float score;
  float keypoints[FRECKLE_KEYPOINT_COUNT][2];  // x and y, in pixels.
  float expected_error[FRECKLE_KEYPOINT_COUNT];
  float yaw, pitch, roll;  // Degrees.
  float x, y, z;           // Centimetres from the camera.
} FreckleFace;

// All that is known of a face. What the model cannot give is NaN. Only the library makes these, so
// a later version may add fields at the end.
typedef struct {
  FreckleFace face;
  float box[4];                                // x, y, width and height, from forehead to chin.
  float landmarks[FRECKLE_LANDMARK_COUNT][2];  // iBUG's, in dlib's order.
  float left_pupil[2], right_pupil[2];         // The subject's left and right.
  float gaze_yaw, gaze_pitch;                  // Degrees from where the head faces.
  float expression[FRECKLE_BLENDSHAPE_COUNT];  // From 0 to 1. See freckle_blendshape_name().
} FreckleFaceDetails;

typedef struct FreckleModel FreckleModel;          // May be shared between threads.
typedef struct FreckleTracker FreckleTracker;      // For one thread at a time.
typedef struct FrecklePredictor FrecklePredictor;  // For one thread at a time.

// Such as "0.1.0".
FRECKLE_API const char* freckle_version(void);

// Why this thread's last failed call failed. Valid until another fails.
FRECKLE_API const char* freckle_last_error(void);

// Such as "left_eye_center". Null if there is no such keypoint.
FRECKLE_API const char* freckle_keypoint_name(int32_t index);

// ARKit's, such as "eyeBlinkLeft". Null if there is no such blendshape.
FRECKLE_API const char* freckle_blendshape_name(int32_t index);

// The place of a blendshape in `expression`, or -1 if none has that name.
FRECKLE_API int32_t freckle_blendshape_index(const char* name);

// Models.

FRECKLE_API FreckleStatus freckle_model_load(const char* path, FreckleModel** model);

// From the bytes of a .frk file, which it does not keep.
FRECKLE_API FreckleStatus freckle_model_parse(const void* bytes, size_t size, FreckleModel** model);

FRECKLE_API FreckleStatus freckle_model_built_in(FreckleModel** model);

// These are valid as long as the model is. Null gives null.
FRECKLE_API const char* freckle_model_name(const FreckleModel* model);
FRECKLE_API const char* freckle_model_credits(const FreckleModel* model);  // Its data and terms.
FRECKLE_API const char* freckle_model_kernel_path(const FreckleModel* model);  // Such as "avx2".

// Trackers and predictors that use the model keep working. Null is allowed.
FRECKLE_API void freckle_model_free(FreckleModel* model);

// Video.

FRECKLE_API FreckleOptions freckle_default_options(void);

// A null `model` is the built-in one, and null `options` are the defaults.
FRECKLE_API FreckleStatus freckle_tracker_create(const FreckleModel* model,
                                                 const FreckleOptions* options,
                                                 FreckleTracker** tracker);

// The rest of freckle::TrackerOptions. Each starts the tracker afresh, unless it fails. A score of
// NaN is the model's own. A strength is from 0 to 10, and 1 at first.
FRECKLE_API FreckleStatus freckle_tracker_set_min_score(FreckleTracker* tracker, float score);
FRECKLE_API FreckleStatus freckle_tracker_set_smoothing_strength(FreckleTracker* tracker,
                                                                 float strength);

// The faces in a frame captured at `time` seconds. They belong to the tracker, and are valid until
// it is given another frame. After a failure, `count` is 0.
FRECKLE_API FreckleStatus freckle_track(FreckleTracker* tracker, const FreckleImage* frame,
                                        double time, const FreckleFace** faces, size_t* count);

// The whole of `faces[index]` from the last frame, valid as long. Null if there is no such face.
FRECKLE_API const FreckleFaceDetails* freckle_tracker_details(const FreckleTracker* tracker,
                                                              size_t index);

// Each face's pose from now on is relative to the one that it has when it is next seen.
FRECKLE_API FreckleStatus freckle_tracker_recentre(FreckleTracker* tracker);

// Forgets every face, as after a cut.
FRECKLE_API FreckleStatus freckle_tracker_reset(FreckleTracker* tracker);

// Null is allowed.
FRECKLE_API void freckle_tracker_free(FreckleTracker* tracker);

// Still images. These work as their namesakes above do.

FRECKLE_API FrecklePredictorOptions freckle_default_predictor_options(void);

FRECKLE_API FreckleStatus freckle_predictor_create(const FreckleModel* model,
                                                   const FrecklePredictorOptions* options,
                                                   FrecklePredictor** predictor);

// Every face in the image, largest first.
FRECKLE_API FreckleStatus freckle_find(FrecklePredictor* predictor, const FreckleImage* image,
                                       const FreckleFace** faces, size_t* count);

FRECKLE_API const FreckleFaceDetails* freckle_predictor_details(const FrecklePredictor* predictor,
                                                                size_t index);

FRECKLE_API void freckle_predictor_free(FrecklePredictor* predictor);

// Lining things up with a face. alignment.h has the axes and the limits.

// Takes a point of the head to the camera's axes. `matrix` gets 4 rows of 4.
FRECKLE_API FreckleStatus freckle_pose_matrix(const FreckleFace* face, float matrix[16]);

// Where `count` points of the head (x, y, z) are in an image (x, y); NaN if behind the camera.
// `field_of_view` is what the tracker or predictor was given.
FRECKLE_API FreckleStatus freckle_project(const FreckleFace* face, int32_t width, int32_t height,
                                          float field_of_view, const float* points, size_t count,
                                          float* pixels);

// The face upright, as ArcFace frames it, `side` pixels square. `pixels` has room for `size` bytes,
// and gets rows without padding, in the image's format; YUYV and NV12 give grey.
FRECKLE_API FreckleStatus freckle_aligned_crop(const FreckleFace* face, const FreckleImage* image,
                                               int32_t side, float margin, uint8_t* pixels,
                                               size_t size);

#ifdef __cplusplus
}
#endif
