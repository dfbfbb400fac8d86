"""Blurs every face in a video. No detector finds them all, so watch the result before sharing."""

import argparse
from collections.abc import Iterator

import cv2
import freckle

import video

HOLD = 0.25  # A face is also hidden for these seconds before and after it is seen.
MARGIN = 0.2  # Of its box, on every side.


def blur(frame: video.Frame, box: freckle.Box) -> None:
    left, right = (max(0, round(box.x + share * box.width)) for share in (-MARGIN, 1 + MARGIN))
    top, bottom = (max(0, round(box.y + share * box.height)) for share in (-MARGIN, 1 + MARGIN))
    patch = frame[top:bottom, left:right]
    if patch.size:
        # Only sixteen colours remain, whereas a Gaussian blur can be partly undone.
        colours = cv2.resize(patch, (4, 4), interpolation=cv2.INTER_AREA)
        patch[:] = cv2.resize(colours, (patch.shape[1], patch.shape[0]))


def blurred(file: str, model: freckle.Model, min_score: float) -> Iterator[video.Frame]:
    # The predictor sees a face in its very first frame; the tracker keeps one that turns away.
    predictor = freckle.Predictor(model, min_face_width=24, min_score=min_score)
    tracker = freckle.Tracker(model, max_faces=256, smooth=False, min_score=min_score)
    boxes = [[face.box for face in predictor.find(frame) + tracker.track(frame, time)]
             for time, frame in video.read_file(file)]
    print(f"{sum(map(bool, boxes))} of {len(boxes)} frames have a face")

    hold = round(HOLD * video.frame_rate(file))
    for n, (_, frame) in enumerate(video.read_file(file)):
        for nearby in boxes[max(0, n - hold):n + hold + 1]:
            for box in nearby:
                blur(frame, box)
        yield frame


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a video")
    parser.add_argument("target", help="the video to write")
    parser.add_argument("--min-score", type=float, default=0.5, help="lower blurs more (0.5)")
    parser.add_argument("--model", help="a model file")
    arguments = parser.parse_args()

    frames = blurred(arguments.source, freckle.Model(arguments.model), arguments.min_score)
    video.save(frames, arguments.source, arguments.target)
