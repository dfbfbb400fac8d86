"""Real-time face keypoints. Tracker follows faces in video; Predictor finds them in stills."""

from ._native import KEYPOINT_NAMES, Error, Face, HeadPose, Model, Predictor, Tracker, __version__

__all__ = [
    "KEYPOINT_NAMES", "Error", "Face", "HeadPose", "Model", "Predictor", "Tracker", "__version__",
]
