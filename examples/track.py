"""Prints where each nose is, in raw 640x480 grey frames on standard input:

ffmpeg -i video.mp4 -s 640x480 -r 30 -pix_fmt gray -f rawvideo - | python3 track.py
"""

import sys

import freckle
import numpy as np

NOSE = freckle.KEYPOINT_NAMES.index("nose_tip")

tracker = freckle.Tracker()
for n, pixels in enumerate(iter(lambda: sys.stdin.buffer.read(640 * 480), b"")):
    frame = np.frombuffer(pixels, np.uint8).reshape(480, 640)
    for face in tracker.track(frame, n / 30):
        x, y = face.keypoints[NOSE]
        print(f"frame {n}: face {face.id} has its nose at {x:.1f}, {y:.1f}")
