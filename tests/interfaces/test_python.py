import ast
import os
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import freckle
import numpy as np
import pytest

PORTRAIT = Path(__file__).parents[2] / "io/demo/eileen_collins.jpg"


def portrait(pixel_format, *shape):
    command = ["ffmpeg", "-v", "error", "-nostdin", "-i", PORTRAIT, "-s", "512x512"]
    pixels = subprocess.check_output(command + ["-pix_fmt", pixel_format, "-f", "rawvideo", "-"])
    return np.frombuffer(pixels, np.uint8).reshape(shape)


@pytest.fixture(scope="module")
def bgr():
    return portrait("bgr24", 512, 512, 3)


def keypoints(frame, format=None):
    return freckle.Tracker(max_faces=1).track(frame, 0, format)[0].keypoints


def test_a_face_comes_out_as_arrays_with_the_subjects_left_on_the_right(bgr):
    face = freckle.Tracker().track(bgr, 0)[0]
    points = dict(zip(freckle.KEYPOINT_NAMES, face.keypoints))
    assert (face.keypoints.shape, face.keypoints.dtype) == ((15, 2), np.float32)
    assert points["left_eye_center"][0] > points["nose_tip"][0] > points["right_eye_center"][0]
    assert face.id == 1 and face.score > 0.5 and abs(face.pose.yaw) < 20
    assert face.expected_error.shape == (15,) and (face.expected_error > 0).all()


def test_faces_outlive_the_next_frame_and_their_tracker(bgr):
    tracker = freckle.Tracker()
    face = tracker.track(bgr, 0)[0]
    before = face.keypoints.copy()
    tracker.track(np.roll(bgr, 5, axis=1), 0.03)
    del tracker
    assert np.array_equal(face.keypoints, before)


@pytest.mark.parametrize("format, pixel_format, shape", [
    (None, "gray", (512, 512)),
    (None, "gray", (512, 512, 1)),
    (None, "yuyv422", (512, 512, 2)),
    (None, "bgra", (512, 512, 4)),
    ("rgba", "rgba", (512, 512, 4)),
    ("nv12", "nv12", (768, 512)),
    ("yuv420", "yuv420p", (768, 512)),
])
def test_every_format_gives_nearly_the_same_points(bgr, format, pixel_format, shape):
    assert np.abs(keypoints(portrait(pixel_format, *shape), format) - keypoints(bgr)).max() < 2


def test_rgb_is_told_from_bgr(bgr):
    assert np.array_equal(keypoints(bgr[..., ::-1], "rgb"), keypoints(bgr))
    assert not np.array_equal(keypoints(bgr, "rgb"), keypoints(bgr))


@pytest.mark.parametrize("view", [
    lambda a: a[10:400, 20:450], lambda a: a[:, ::-1], lambda a: a[..., 1], np.asfortranarray,
    lambda a: a[::-1].copy()[::-1],
])
def test_any_view_gives_the_same_points_as_its_copy(bgr, view):
    assert np.array_equal(keypoints(view(bgr)), keypoints(view(bgr).copy()))


def test_frames_and_their_slices_are_not_copied(bgr):
    def bytes_allocated(frame):
        tracemalloc.start()
        keypoints(frame)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert bytes_allocated(bgr) < 10_000
    assert bytes_allocated(bgr[10:400, 20:450]) < 10_000
    assert bytes_allocated(bgr[:, ::-1]) > bgr.nbytes


def test_other_threads_run_while_it_tracks(bgr):
    tracker = freckle.Tracker()
    go, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now only track() can let the other thread in.
    try:
        thread.start()
        go.set()
        for n in range(100_000):
            tracker.track(bgr, n / 30)
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_that_share_a_tracker_take_turns(bgr):
    tracker = freckle.Tracker(max_faces=1)
    with ThreadPoolExecutor(4) as pool:
        frames = list(pool.map(lambda n: tracker.track(bgr, n / 30), range(200)))
    assert [[face.id for face in faces] for faces in frames] == [[1]] * 200


def test_a_predictor_with_a_model_file_finds_the_same_face(bgr):
    model = freckle.Model(Path(os.environ["FRECKLE_MODEL"]))
    assert model.credits == freckle.Model().credits
    assert np.abs(freckle.Predictor(model).find(bgr)[0].keypoints - keypoints(bgr)).max() < 3


@pytest.mark.parametrize("frame, format, error, cause", [
    (np.zeros((8, 8), np.float32), None, TypeError, "uint8, not float32"),
    (None, None, TypeError, "None"),
    (np.zeros(64, np.uint8), None, freckle.Error, "shape"),
    (np.zeros((3, 8, 8), np.uint8), None, freckle.Error, "8 channel"),
    (np.zeros((8, 8, 3), np.uint8), "rgba", freckle.Error, "one of bgr, rgb"),
    (np.zeros((8, 8), np.uint8), "nv12", freckle.Error, "rows"),
    (np.zeros((0, 8), np.uint8), None, freckle.Error, "empty"),
    (np.broadcast_to(np.uint8(0), (20_000, 20_000)), None, freckle.Error, "limit"),
])
def test_a_bad_frame_is_refused_with_the_cause(frame, format, error, cause):
    with pytest.raises(error, match=cause):
        freckle.Tracker().track(frame, 0, format)


def test_a_missing_model_is_named():
    with pytest.raises(freckle.Error, match="no such.frk"):
        freckle.Model("no such.frk")


def test_the_stubs_name_every_class_and_member():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    stubs = ast.parse(Path(freckle.__file__).with_name("_native.pyi").read_text())
    declared = {
        node.name: public(getattr(member, "name", "_") for member in node.body)
        for node in stubs.body if isinstance(node, ast.ClassDef)
    }
    assert declared == {
        name: public(vars(value))
        for name, value in vars(freckle._native).items() if isinstance(value, type)
    }
