"""Reports blinks, shut eyes, yawns and looking away, for the nearest person in view."""

import argparse
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Optional

import freckle
import numpy as np

import video

# The seconds for which each must last to be reported. Eyes that open sooner have blinked.
PATIENCE = {"eyes shut": 0.8, "yawn": 1.5, "looking away": 2.0, "no face": 2.0}
AWAY = 25  # Degrees.


def nearest(faces: list[freckle.Face]) -> Optional[freckle.Face]:
    return max(faces, key=lambda face: face.box.height) if faces else None


def signs_of(face: freckle.Face, directions: deque[tuple[float, float]]) -> set[str]:
    expression, pose, gaze = face.expression, face.pose, face.gaze
    if not (expression and pose and gaze):
        sys.exit("this model gives no expression or gaze")
    # Wherever the camera is mounted, straight ahead is where the person has mostly looked.
    directions.append((pose.yaw + gaze.yaw, pose.pitch + gaze.pitch))
    recent = np.array(directions)
    signs = {
        "eyes shut": (expression["eyeBlinkLeft"] + expression["eyeBlinkRight"]) / 2 > 0.5,
        "yawn": expression["jawOpen"] > 0.5,
        "looking away": np.linalg.norm(recent[-1] - np.median(recent, axis=0)) > AWAY,
    }
    return {sign for sign, is_shown in signs.items() if is_shown}


def events(faces: Iterable[tuple[float, Optional[freckle.Face]]]) -> Iterator[tuple[float, str]]:
    """Each event with the time at which it began, as soon as it is certain."""
    directions: deque[tuple[float, float]] = deque(maxlen=1800)  # A minute, for most cameras.
    began: dict[str, float] = {}
    reported: set[str] = set()
    for now, face in faces:
        signs = signs_of(face, directions) if face else {"no face"}
        if face and "eyes shut" in began.keys() - signs - reported:
            yield began["eyes shut"], "blink"
        began = {sign: began.get(sign, now) for sign in sorted(signs)}
        lasting = {sign for sign in signs if now - began[sign] >= PATIENCE[sign]}
        yield from ((began[sign], sign) for sign in sorted(lasting - reported))
        reported = lasting


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a video, or a camera's number")
    parser.add_argument("--model", help="a model file")
    arguments = parser.parse_args()

    tracker = freckle.Tracker(freckle.Model(arguments.model))
    faces = ((t, nearest(tracker.track(frame, t))) for t, frame in video.read(arguments.source))
    for time, event in events(faces):
        print(f"{time:.2f} s: {event}", flush=True)
