"""Finding lines of text."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.core.frames import Image, size_of
from rig.text.models import Network

Quad = NDArray[np.float32]
"""A line's four corners, clockwise from its top left."""

_NARROWEST, _WIDEST = 896, 1280
_STRIDE = 32
_MIN_SIDE = 3
_TEXT_LEVEL, _LINE_LEVEL = 0.3, 0.5
_GROWTH = 1.6
_MAX_LINES = 400
_UPRIGHT_SLOPE = 0.02


def resized(image: Image, width: int, height: int) -> Image:
    """Scaled without losing thin strokes, which plain bilinear shrinking skips over."""
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        half = image.shape[1] // 2, image.shape[0] // 2
        image = cast(Image, cv2.resize(image, half, interpolation=cv2.INTER_AREA))
    return cast(Image, cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR))


def find_lines(network: Network, image: Image, detect_width: int | None) -> list[Quad]:
    """The lines in a picture, which is shrunk to the area of a 16:9 one `detect_width` wide."""
    width, height = size_of(image)
    as_wide = (width * height * 16 / 9) ** 0.5
    wanted = detect_width or min(max(as_wide * 2 / 3, _NARROWEST), _WIDEST)
    scale = min(1.0, wanted / as_wide, 2 * wanted / max(width, height))
    small = resized(image, max(1, round(width * scale)), max(1, round(height * scale)))
    rows, columns = small.shape[:2]
    padded = cv2.copyMakeBorder(
        small, 0, -rows % _STRIDE, 0, -columns % _STRIDE, cv2.BORDER_REPLICATE
    )
    likelihood = network.run(cast(Image, padded))[0, :rows, :columns]
    mask = cv2.dilate((likelihood > _TEXT_LEVEL).astype(np.uint8), np.ones((2, 2), np.uint8))
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    quads = (_line_around(np.asarray(contour), likelihood) for contour in contours)
    stretch = np.array([width / columns, height / rows], np.float32)
    return [quad * stretch for quad in quads if quad is not None][:_MAX_LINES]


def _line_around(contour: NDArray[np.int32], likelihood: NDArray[np.float32]) -> Quad | None:
    centre, (width, height), degrees = cv2.minAreaRect(contour)
    if min(width, height) < _MIN_SIDE:
        return None
    if _mean_inside(cv2.boxPoints((centre, (width, height), degrees)), likelihood) < _LINE_LEVEL:
        return None
    quarter_turns = round(degrees / 90)
    degrees -= 90 * quarter_turns
    if quarter_turns % 2:
        width, height = height, width
    # A lone character's blob has no direction, and a slight tilt is only rounding.
    if width < 1.5 * height or abs(np.radians(degrees)) * width < 1 + _UPRIGHT_SLOPE * height:
        x, y, columns, rows = cv2.boundingRect(contour)
        width, height, degrees = columns - 1, rows - 1, 0
        centre = x + width / 2, y + height / 2
    # The network marks a shrunken core of each line.
    margin = _GROWTH * width * height / (2 * (width + height))
    half = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (
        width / 2 + margin,
        height / 2 + margin,
    )
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(half @ np.array([(cos, sin), (-sin, cos)]) + centre, np.float32)


def _mean_inside(corners: cv2.typing.MatLike, likelihood: NDArray[np.float32]) -> float:
    points = np.maximum(corners, 0).astype(np.int32)
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    patch = likelihood[top : bottom + 1, left : right + 1]
    mask = np.zeros(patch.shape, np.uint8)
    cv2.fillPoly(mask, [points - (left, top)], (1,))
    return float(patch[mask > 0].mean()) if mask.any() else 0.0
