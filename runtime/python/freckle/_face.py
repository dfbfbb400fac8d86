"""What freckle reports about one face. Left is the subject's left."""

from __future__ import annotations

from collections.abc import Iterator
from math import isnan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import BLENDSHAPE_NAMES, DEFAULTS, KEYPOINT_NAMES, Error
from ._types import Floats, Format, Pixels

# FreckleFaceDetails, of freckle/c_api.h.
_DETAILS = np.dtype([
    ("id", "i4"), ("score", "f4"), ("keypoints", "f4", (15, 2)),
    ("expected_error", "f4", (15,)), ("pose", "f4", (6,)), ("box", "f4", (4,)),
    ("landmarks", "f4", (68, 2)), ("pupils", "f4", (2, 2)), ("gaze", "f4", (2,)),
    ("expression", "f4", (len(BLENDSHAPE_NAMES),)),
])
_FIELDS: Any = _DETAILS.fields


class Box(NamedTuple):
    """Upright, from forehead to chin, in pixels. It can reach outside the image."""

    x: float
    y: float
    width: float
    height: float


class Pupils(NamedTuple):
    """Pixels (x, y)."""

    left: Floats
    right: Floats


class Gaze(NamedTuple):
    """Degrees from where the head faces, with the signs of HeadPose."""

    yaw: float
    pitch: float


class HeadPose(NamedTuple):
    """Angles in degrees, and the place between the eyes in centimetres from the camera.

    A point of the head is in centimetres from that place: x towards the subject's left ear, y
    towards the chin, z towards the back of the head.
    """

    yaw: float
    pitch: float
    roll: float
    x: float
    y: float
    z: float

    def matrix(self) -> Floats:
        """4x4: takes a point of the head, as the column (x, y, z, 1), to the camera's axes."""
        return np.frombuffer(_native.matrix_of(self), np.float32).reshape(4, 4).copy()

    def project(self, points: ArrayLike, width: int, height: int,
                field_of_view: float = DEFAULTS["field_of_view"]) -> Floats:
        """The pixels that show points of the head, or NaN for those behind the camera."""
        points = np.asarray(points, np.float32)
        if points.shape[-1:] != (3,):
            raise Error(f"the points' shape must end in 3, and is {points.shape}")
        pixels = _native.project_points(self, points.tobytes(), width, height, field_of_view)
        return np.frombuffer(pixels, np.float32).reshape(*points.shape[:-1], 2).copy()

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value:.1f}" for name, value in zip(self._fields, self))
        return f"HeadPose({fields})"


class Face:
    """A copy, which can be kept and pickled. What the model cannot give is None."""

    __slots__ = ("_details",)

    def __init__(self, details: bytes) -> None:
        self._details = details  # Each field is read only when it is asked for.

    def _field(self, name: str) -> NDArray[Any]:
        kind, offset = _FIELDS[name]
        return np.ndarray((), kind, self._details, offset).copy()

    def _known(self, name: str) -> Floats | None:
        values = self._field(name)
        return None if isnan(values.item(0)) else values

    @property
    def id(self) -> int:
        """Kept for as long as the tracker follows the face."""
        return int(self._field("id"))

    @property
    def score(self) -> float | None:
        """The probability that this is a face."""
        score = self._known("score")
        return None if score is None else float(score)

    @property
    def box(self) -> Box:
        return Box(*self._field("box").tolist())

    @property
    def keypoints(self) -> Floats:
        """15x2: pixels (x, y), in KEYPOINT_NAMES' order."""
        return self._field("keypoints")

    @property
    def expected_error(self) -> Floats | None:
        """Pixels, for each keypoint."""
        return self._known("expected_error")

    @property
    def landmarks(self) -> Floats | None:
        """68x2: iBUG's points, in dlib's order."""
        return self._known("landmarks")

    @property
    def pupils(self) -> Pupils | None:
        points = self._known("pupils")
        return None if points is None else Pupils(*points)

    @property
    def gaze(self) -> Gaze | None:
        angles = self._known("gaze")
        return None if angles is None else Gaze(*angles.tolist())

    @property
    def expression(self) -> dict[str, float] | None:
        """From 0 to 1, by ARKit's names. An eye is shut above 0.5."""
        values = zip(BLENDSHAPE_NAMES, self._field("expression").tolist())
        return {name: value for name, value in values if not isnan(value)} or None

    @property
    def pose(self) -> HeadPose | None:
        pose = self._known("pose")
        return None if pose is None else HeadPose(*pose.tolist())

    def aligned_crop(self, image: Pixels, side: int = 112, margin: float = 0,
                     format: Format | None = None) -> Pixels:
        """The face upright, as ArcFace frames it. A margin of 0.3 takes in the hair and chin."""
        pixels = _native.crop_face(self._details, image, side, margin, format)
        shape = (side, side) if len(pixels) == side * side else (side, side, -1)
        return np.frombuffer(pixels, np.uint8).reshape(shape).copy()

    def to_dict(self) -> dict[str, Any]:
        """The fields of a JSON line, as plain lists and numbers. dict(face) is the same."""
        return dict(self)

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        yield "id", self.id
        if self.score is not None:
            yield "score", self.score
        yield "box", list(self.box)
        yield "keypoints", dict(zip(KEYPOINT_NAMES, self.keypoints.tolist()))
        if (errors := self.expected_error) is not None:
            yield "expected_error", dict(zip(KEYPOINT_NAMES, errors.tolist()))
        if (landmarks := self.landmarks) is not None:
            yield "landmarks", landmarks.tolist()
        if pupils := self.pupils:
            yield "pupils", {"left": pupils.left.tolist(), "right": pupils.right.tolist()}
        if gaze := self.gaze:
            yield "gaze", gaze._asdict()
        if expression := self.expression:
            yield "expression", expression
        if pose := self.pose:
            yield "pose", pose._asdict()

    def __reduce__(self) -> tuple[type[Face], tuple[bytes]]:
        return Face, (self._details,)

    def __repr__(self) -> str:
        x, y = self.keypoints.mean(axis=0)
        return f"<Face {self.id} at ({x:.1f}, {y:.1f})>"
