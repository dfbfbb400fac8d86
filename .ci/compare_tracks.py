"""Fails unless two outputs of `freckle track` hold the same faces, to within 0.05 pixel."""

import json
import math
import sys
from pathlib import Path

TOLERANCE = 0.05

Points = dict[tuple[int, int, str], list[float]]


def read_points(file: str) -> Points:
    """Every point, by frame, face and name."""
    frames = [json.loads(line) for line in Path(file).read_text().splitlines()]
    if not frames or not frames[-1]["faces"]:
        sys.exit(f"{file}: the last frame has no face")
    return {
        (frame["frame"], face["id"], name): point
        for frame in frames
        for face in frame["faces"]
        for name, point in face["keypoints"].items()
    }


def main() -> None:
    expected, actual = map(read_points, sys.argv[1:])
    if expected.keys() != actual.keys():
        sys.exit(f"only one run has (frame, id, keypoint) {min(expected.keys() ^ actual.keys())}")
    worst = max(math.dist(expected[key], actual[key]) for key in expected)
    print(f"{len(expected)} keypoints differ by at most {worst:.3f} pixel")
    if worst > TOLERANCE:
        sys.exit(f"the limit is {TOLERANCE}")


if __name__ == "__main__":
    main()
