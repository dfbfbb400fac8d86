"""Real-time face keypoints. Tracker follows faces in video; Predictor finds them in stills."""

from ._face import Box, Face, Gaze, HeadPose, Pupils
from ._native import KEYPOINT_NAMES, Error, __version__
from ._tracker import Model, Predictor, Tracker

__all__ = [
    "KEYPOINT_NAMES", "Box", "Error", "Face", "Gaze", "HeadPose", "Model", "Predictor", "Pupils",
    "Tracker", "__version__",
]
