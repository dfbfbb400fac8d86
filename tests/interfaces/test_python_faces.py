import json
import pickle

import freckle
import numpy as np
import pytest


def named(face):
    return dict(zip(freckle.KEYPOINT_NAMES, face.keypoints))


def test_a_face_comes_out_as_arrays_with_the_subjects_left_on_the_right(face):
    points = named(face)
    assert (face.keypoints.shape, face.keypoints.dtype) == ((15, 2), np.float32)
    assert points["left_eye_center"][0] > points["nose_tip"][0] > points["right_eye_center"][0]
    assert face.id == 1 and face.score > 0.5 and abs(face.pose.yaw) < 20
    assert face.expected_error.shape == (15,) and (face.expected_error > 0).all()


def test_the_box_holds_the_keypoints(face):
    x, y, width, height = face.box
    assert ((x, y) < face.keypoints).all() and (face.keypoints < (x + width, y + height)).all()


def test_changing_an_array_does_not_change_the_face(face):
    face.keypoints[:] = 0
    assert face.keypoints.all()


def test_the_whole_face_agrees_with_the_keypoints(face):
    if face.landmarks is None:
        pytest.skip("the built-in model gives only the keypoints")
    points = named(face)
    assert face.landmarks.shape == (68, 2)
    assert np.allclose(face.landmarks[[30, 48]], [points["nose_tip"], points["mouth_right_corner"]])
    eyes = [points["left_eye_center"], points["right_eye_center"]]
    assert np.allclose(face.pupils, eyes, atol=5)
    assert abs(face.gaze.yaw) < 25 and abs(face.gaze.pitch) < 25
    assert face.expression["eyeBlinkLeft"] < 0.5 and "tongueOut" not in face.expression
    assert all(0 <= value <= 1 for value in face.expression.values())


def test_a_dict_has_the_fields_of_a_json_line(face):
    fields = json.loads(json.dumps(face.to_dict(), allow_nan=False))
    names = "id score box keypoints expected_error landmarks pupils gaze expression pose".split()
    assert list(fields) == [name for name in names if getattr(face, name) is not None]
    assert fields["keypoints"]["nose_tip"] == named(face)["nose_tip"].tolist()
    assert list(fields["pose"]) == ["yaw", "pitch", "roll", "x", "y", "z"]
    assert fields == dict(face)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_face_and_its_pose_survive_pickling(face, protocol):
    copy, pose = pickle.loads(pickle.dumps((face, face.pose), protocol))
    assert (copy.to_dict(), pose) == (face.to_dict(), face.pose)


def test_the_heads_origin_is_between_the_eyes(face):
    pose = face.pose
    assert np.allclose(pose.matrix()[:, 3], [pose.x, pose.y, pose.z, 1])
    origin, behind = pose.project([(0, 0, 0), (0, 0, -1e5)], 512, 512)
    assert np.allclose(origin, face.keypoints[:2].mean(axis=0), atol=5)
    assert np.isnan(behind).all()
    with pytest.raises(freckle.Error, match="shape"):
        pose.project([(0, 0)], 512, 512)


def test_an_aligned_crop_has_the_eyes_where_arcface_expects_them(bgr, face):
    crop = face.aligned_crop(bgr, 224, margin=0.5)
    assert (crop.shape, crop.dtype) == ((224, 224, 3), np.uint8)
    left, right = freckle.Predictor().find(crop)[0].keypoints[:2]
    assert np.allclose([left, right], np.array([(73.5, 51.5), (38.3, 51.7)]) + 56, atol=5)
    assert np.array_equal(face.aligned_crop(bgr[..., 1]), face.aligned_crop(bgr)[..., 1])
    with pytest.raises(freckle.Error, match="side"):
        face.aligned_crop(bgr, 100_000)
