"""What Python's Tracker.track adds to the library's own time, with one face in view.

    PYTHONPATH=build/python python3 bench/python_overhead.py build/runtime/c/libfreckle_c.so

Two trackers do the same work on each frame, one through the module and one through the C
interface. ctypes' own cost, timed on a call that does nothing, is taken off the second.
"""

import ctypes
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter_ns

import freckle
import numpy as np

PORTRAIT = str(Path(__file__).parents[1] / "io/demo/eileen_collins.jpg")
FRAMES = 5000


class Image(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("width", ctypes.c_int32), ("height", ctypes.c_int32),
                ("stride", ctypes.c_ssize_t), ("format", ctypes.c_int32)]


def microseconds(call: Callable[..., object], *arguments: object) -> float:
    start = perf_counter_ns()
    call(*arguments)
    return (perf_counter_ns() - start) / 1000


def main() -> None:
    pixels = subprocess.check_output(["ffmpeg", "-v", "error", "-i", PORTRAIT, "-vf",
                                      "scale=640:-1,crop=640:480:0:0", "-pix_fmt", "gray",
                                      "-f", "rawvideo", "-"])
    frame = np.frombuffer(pixels, np.uint8).reshape(480, 640)
    tracker = freckle.Tracker()

    library = ctypes.CDLL(sys.argv[1])
    handle, faces, count = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_size_t()
    library.freckle_tracker_create(None, None, ctypes.byref(handle))
    image = ctypes.byref(Image(frame.ctypes.data, 640, 480, 640, 0))

    overheads = []
    for n in range(FRAMES):
        arguments = image, ctypes.c_double(n / 30), ctypes.byref(faces), ctypes.byref(count)
        in_python = microseconds(tracker.track, frame, n / 30)
        in_c = microseconds(library.freckle_track, handle, *arguments)
        in_ctypes = microseconds(library.freckle_tracker_free, None, *arguments)
        overheads.append(in_python - (in_c - in_ctypes))
    if count.value != 1:
        sys.exit(f"expected one face, and found {count.value}")

    face = tracker.track(frame, FRAMES / 30)[0]
    arrays = [microseconds(getattr, face, "keypoints") for _ in range(FRAMES)]
    print(f"track() adds {statistics.median(overheads):.1f} us")
    print(f"face.keypoints takes {statistics.median(arrays):.1f} us")


if __name__ == "__main__":
    main()
