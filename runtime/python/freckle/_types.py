"""Names for annotations."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Pixels = NDArray[np.uint8]
Format = Literal["grey", "bgr", "rgb", "bgra", "rgba", "yuyv", "nv12", "yuv420"]
