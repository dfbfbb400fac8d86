import ast
import os
import shutil
import tracemalloc
from pathlib import Path

import freckle
import numpy as np
import pytest


def grey(bgr):
    return np.rint((bgr * [0.114, 0.587, 0.299]).sum(axis=2)).astype(np.uint8)


def planar(bgr):
    return np.vstack([grey(bgr), np.full((256, 512), 128, np.uint8)])


def with_channel(image, value):
    return np.dstack([image, np.full(image.shape[:2], value, np.uint8)])


def keypoints(frame, format=None):
    return freckle.Tracker(max_faces=1).track(frame, 0, format)[0].keypoints


def test_faces_outlive_the_next_frame_and_their_tracker(bgr):
    tracker = freckle.Tracker()
    face = tracker.track(bgr, 0)[0]
    before = face.keypoints.copy()
    tracker.track(np.roll(bgr, 5, axis=1), 0.03)
    del tracker
    assert np.array_equal(face.keypoints, before)


@pytest.mark.parametrize("format, convert", [
    (None, grey),
    (None, lambda bgr: grey(bgr)[..., None]),
    (None, lambda bgr: with_channel(grey(bgr), 128)),
    (None, lambda bgr: with_channel(bgr, 255)),
    ("rgba", lambda bgr: with_channel(bgr[..., ::-1], 255)),
    ("nv12", planar),
    ("yuv420", planar),
])
def test_every_format_gives_nearly_the_same_points(bgr, format, convert):
    assert np.abs(keypoints(convert(bgr), format) - keypoints(bgr)).max() < 2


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


def test_a_predictor_with_a_model_file_finds_the_same_face(bgr, tmp_path):
    file = shutil.copy(os.environ["FRECKLE_MODEL"], tmp_path / "modèle 顔.frk")
    model = freckle.Model(Path(file))
    assert (model.name, model.credits) == (freckle.Model().name, freckle.Model().credits)
    assert np.abs(freckle.Predictor(model).find(bgr)[0].keypoints - keypoints(bgr)).max() < 4


def test_a_narrower_field_of_view_puts_the_face_further_away(bgr):
    def distances(**options):
        return np.array([freckle.Tracker(**options).track(bgr, 0)[0].pose.z,
                         freckle.Predictor(**options).find(bgr)[0].pose.z])

    assert (distances(field_of_view=30) > 1.8 * distances()).all()


def test_a_least_score_above_the_faces_own_hides_it(bgr):
    noise = np.random.default_rng(1).normal(0, 30, bgr.shape)
    image = np.clip(bgr + noise, 0, 255).astype(np.uint8)
    for find in (lambda least: freckle.Predictor(min_score=least).find(image),
                 lambda least: freckle.Tracker(min_score=least).track(image, 0)):
        assert find(0.1) and not find(1 - 1e-7)


def test_stronger_smoothing_trails_a_small_move_more(bgr):
    def move(strength):
        tracker = freckle.Tracker(smoothing_strength=strength)
        frames = [bgr] * 10 + [np.roll(bgr, 1, axis=1)]
        xs = [tracker.track(frame, n / 30)[0].keypoints[:, 0] for n, frame in enumerate(frames)]
        return (xs[-1] - xs[-2]).mean()

    assert move(10) < 0.8 * move(0)


def test_recentring_makes_the_present_pose_zero(bgr):
    tracker = freckle.Tracker()
    assert tracker.track(bgr, 0)[0].pose.z > 10
    tracker.recentre()
    assert np.abs(tracker.track(bgr, 0.03)[0].pose).max() < 0.01


@pytest.mark.parametrize("create, error", [
    (lambda: freckle.Tracker(max_faces=0), freckle.Error),
    (lambda: freckle.Tracker(smoothing_strength=-1), freckle.Error),
    (lambda: freckle.Tracker(min_score=2), freckle.Error),
    (lambda: freckle.Predictor(min_face_width=1), freckle.Error),
    (lambda: freckle.Tracker(max_faces=1.5), TypeError),
    (lambda: freckle.Tracker("model.frk"), TypeError),
])
def test_a_bad_option_is_refused(create, error):
    with pytest.raises(error):
        create()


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
    with pytest.raises(freckle.Error, match="no such modèle 顔.frk"):
        freckle.Model("no such modèle 顔.frk")


def test_an_image_of_one_row_or_column_has_no_face(bgr):
    for image in bgr[:1], bgr[:, :1], bgr[:1, :1, 0], bgr[None, 0], bgr[:, 0, None]:
        assert freckle.Tracker().track(image, 0) == []


def test_the_stubs_name_all_of_the_native_module():
    stubs = ast.parse(Path(freckle.__file__).with_name("_native.pyi").read_text())
    declared = {node.target.id if isinstance(node, ast.AnnAssign) else node.name
                for node in stubs.body if not isinstance(node, ast.ImportFrom)}
    assert declared == {"__version__", *(n for n in vars(freckle._native) if n[0] != "_")}
