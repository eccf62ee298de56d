"""The specified colour rules. Whatever makes them hold on a real capture goes in front of them."""

from enum import Enum

import numpy as np

from rig.core.errors import InvalidInputError
from rig.core.frames import Image


class ProgressBarState(Enum):
    FAIL = "fail"
    PROGRESS = "progress"
    STANDBY = "standby"
    CONNECTION_ERROR = "connection_error"
    UNKNOWN = "unknown"


class ProgressBarDetector:
    """Names the state of a progress bar from its mean colour. It remembers nothing."""

    def detect_state(self, bgr_image: Image | None) -> ProgressBarState:
        """Raises InvalidInputError for None or an empty image. A corrupt one is UNKNOWN."""
        if bgr_image is None or _is_empty(bgr_image):
            raise InvalidInputError("Expected a picture of the progress bar, but it is empty.")
        if not _is_bgr(bgr_image):
            return ProgressBarState.UNKNOWN
        b, g, r = bgr_image[..., :3].mean(axis=(0, 1), dtype=np.float64)
        # The ranges overlap, so the order matters.
        if b < 70 and g < 90 and r > 130:
            return ProgressBarState.FAIL
        if b < 30 and g < 60 and r < 70:
            return ProgressBarState.STANDBY
        if b < 70 and abs(r - g) < 50:
            return ProgressBarState.PROGRESS
        if b > g and b > r and b > 50:
            return ProgressBarState.CONNECTION_ERROR
        return ProgressBarState.UNKNOWN


def _is_empty(image: object) -> bool:
    if isinstance(image, np.ndarray):
        return image.size == 0
    return isinstance(image, bytes | str | list | tuple) and not image


def _is_bgr(image: object) -> bool:
    return (
        isinstance(image, np.ndarray)
        and image.ndim == 3
        and image.shape[2] in (3, 4)
        and image.dtype.kind in "uif"
        and bool(image.min() >= 0 and image.max() <= 255)  # Not a number fails both.
    )
