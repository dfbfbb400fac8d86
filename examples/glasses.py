"""Puts sunglasses on every face. They are a 3D object, so they turn with the head."""

import argparse

import cv2
import freckle
import numpy as np
from numpy.typing import ArrayLike, NDArray

import video

# The left half, in centimetres from between the eyes: x to the left ear, y down, z backwards.
ANGLES = np.linspace(0, 2 * np.pi, 32)
RIM = np.stack([3.5 + 2.7 * np.cos(ANGLES), 0.3 + 2.0 * np.sin(ANGLES),
                -1.9 + 0.4 * np.cos(ANGLES)], axis=1)
BRIDGE = np.array([[0, -0.7, -2.4], [0.95, -0.4, -2.3]])
HINGE = np.array([[6.1, -0.3, -1.5], [7.0, -0.3, -1.2]])
ARM = np.array([[7.0, -0.3, -1.2], [7.6, -0.2, 7.5]])
COLOUR = (30, 30, 200)


def draw_glasses(frame: video.Frame, pose: freckle.HeadPose) -> None:
    height, width = frame.shape[:2]

    def pixels(points: ArrayLike) -> list[NDArray[np.int32]]:
        """In sixteenths, so that the glasses do not move in steps."""
        return [np.rint(16 * pose.project(points, width, height)).astype(np.int32)]

    camera = np.linalg.inv(pose.matrix())[:3, 3]  # Where the head sees it.
    thickness = max(1, round(0.3 * max(width, height) / pose.z))
    for mirror in (1, 1, 1), (-1, 1, 1):
        tinted = cv2.fillPoly(frame.copy(), pixels(RIM * mirror), (0, 0, 0), cv2.LINE_AA, 4)
        cv2.addWeighted(tinted, 0.6, frame, 0.4, 0, frame)
        # The head hides an arm from a camera on its other side.
        is_arm_seen = camera[0] * mirror[0] > 0
        for part in [RIM, BRIDGE, HINGE] + [ARM] * bool(is_arm_seen):
            cv2.polylines(frame, pixels(part * mirror), False, COLOUR, thickness, cv2.LINE_AA, 4)


def with_glasses(tracker: freckle.Tracker, time: float, frame: video.Frame) -> video.Frame:
    for face in tracker.track(frame, time):
        if face.pose:
            draw_glasses(frame, face.pose)
    return frame


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a video, or a camera's number")
    parser.add_argument("target", nargs="?", help="a video to write; without it, a window opens")
    parser.add_argument("--model", help="a model file")
    arguments = parser.parse_args()

    tracker = freckle.Tracker(freckle.Model(arguments.model))
    frames = ((t, with_glasses(tracker, t, frame)) for t, frame in video.read(arguments.source))
    if arguments.target:
        video.save((frame for _, frame in frames), arguments.source, arguments.target)
    else:
        video.show(frames)
