"""Prints JSON lines, as `freckle track` does, for a file of raw 640x480 grey frames."""

import json
import sys

import freckle
import numpy as np

tracker = freckle.Tracker()
for n, frame in enumerate(np.fromfile(sys.argv[1], np.uint8).reshape(-1, 480, 640)):
    print(json.dumps({"frame": n, "faces": [dict(face) for face in tracker.track(frame, n / 30)]}))
