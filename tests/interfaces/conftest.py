"""CTest sets FRECKLE_MODEL, the model that is built in, and FRECKLE_PORTRAIT, raw pixels."""

import os

import freckle
import numpy as np
import pytest


@pytest.fixture(scope="session")
def bgr():
    pixels = np.fromfile(os.environ["FRECKLE_PORTRAIT"], np.uint8).reshape(512, 512, 3)
    pixels.flags.writeable = False
    return pixels


@pytest.fixture(scope="session")
def face(bgr):
    return freckle.Tracker().track(bgr, 0)[0]
