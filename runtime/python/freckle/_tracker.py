"""Models, and what finds faces with them."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable
from functools import partial
from math import nan

from . import _native
from ._face import Face
from ._native import DEFAULTS
from ._types import Format, Pixels


class Model:
    """A .frk file, or the built-in model. Threads may share it."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._handle = _native.load_model(*([] if path is None else [os.fsencode(path)]))
        self._name, self._credits, self._kernel_path = _native.describe_model(self._handle)

    @property
    def name(self) -> str:
        return self._name

    @property
    def credits(self) -> str:
        """The data that it was trained on, and its terms."""
        return self._credits

    @property
    def kernel_path(self) -> str:
        """The instruction set in use, such as "avx2"."""
        return self._kernel_path


class _FaceSource:
    """A tracker or predictor of the library's, on which threads take turns."""

    def __init__(self, create: Callable[..., object], model: Model | None, *options: float) -> None:
        if not isinstance(model, (Model, type(None))):
            raise TypeError(f"the model must be a freckle.Model, not {type(model).__name__}")
        self._create = partial(create, (model or Model())._handle, *options)
        self._start()
        _sources.add(self)

    def _start(self) -> None:
        self._handle = self._create()
        self._lock = threading.RLock()  # Reentrant, since a signal's handler may call reset().


_sources: weakref.WeakSet[_FaceSource] = weakref.WeakSet()


def _restart_busy_sources() -> None:
    """A thread that was inside one at a fork is gone, with the lock held and the work half done."""
    for source in _sources:
        if source._lock.acquire(blocking=False):
            source._lock.release()
        else:
            source._start()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_restart_busy_sources)


class Tracker(_FaceSource):
    """Follows faces through a video.

    max_faces: from 1 to 256.
    min_face_size: the narrowest new face, as a share of the frame's shorter side.
    field_of_view: degrees across the frame's longer side, for the head pose.
    smoothing_strength: from 0 to 10. More is steadier, and trails a moving face more.
    min_score: the least score of a new face; None is the model's own.
    """

    def __init__(self, model: Model | None = None, *, max_faces: int = DEFAULTS["max_faces"],
                 smooth: bool = DEFAULTS["smooth"],
                 min_face_size: float = DEFAULTS["min_face_size"],
                 field_of_view: float = DEFAULTS["field_of_view"],
                 smoothing_strength: float = DEFAULTS["smoothing_strength"],
                 min_score: float | None = None) -> None:
        super().__init__(_native.create_tracker, model, max_faces, smooth, min_face_size,
                         field_of_view, smoothing_strength, nan if min_score is None else min_score)

    def track(self, frame: Pixels, time: float, format: Format | None = None) -> list[Face]:
        """The faces in a frame captured at `time` seconds, by rising id."""
        with self._lock:
            return [*map(Face, _native.track(self._handle, frame, time, format))]

    def recentre(self) -> None:
        """Each face's pose from now on is relative to the one that it has when next seen."""
        with self._lock:
            _native.recentre(self._handle)

    def reset(self) -> None:
        """Forgets every face, as after a cut."""
        with self._lock:
            _native.reset(self._handle)


class Predictor(_FaceSource):
    """Finds faces in still images.

    min_face_width: in pixels.
    field_of_view, min_score: as for a Tracker.
    """

    def __init__(self, model: Model | None = None, *,
                 min_face_width: float = DEFAULTS["min_face_width"],
                 field_of_view: float = DEFAULTS["field_of_view"],
                 min_score: float | None = None) -> None:
        super().__init__(_native.create_predictor, model, min_face_width, field_of_view,
                         nan if min_score is None else min_score)

    def find(self, image: Pixels, format: Format | None = None) -> list[Face]:
        """Every face, largest first."""
        with self._lock:
            return [*map(Face, _native.find(self._handle, image, format))]
