"""Gets near the bar by the upgrade screen's fixed texts."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from rapidfuzz import fuzz

from rig.core.frames import Image, size_of
from rig.core.geometry import Box, Point, project
from rig.core.text import TextElement
from rig.upgrade.layout import GOLD_BUTTON, WINDOW, View, in_frame, scale_of

_REACH = 90
"""How far, in measured pixels, a camera's angle may put a text from where a straight view would."""
_PERSPECTIVE_COST = 0.012


class Pair(NamedTuple):
    """A measured point, and where it is in the frame."""

    measured: Point
    seen: Point
    weight: float = 1.0


class _Label(NamedTuple):
    letters: str
    point: Point
    similarity: int = 80
    """Out of 100."""
    goes_on: bool = False
    by_right_end: bool = False


_INSTANT = _Label("instantupgrade", (449, 591.5))
_TOGGLE = _Label("upgrade1level", (858.5, 660), similarity=75)  # The pointer is often on it.
_CHANCE = _Label("upgradechance", (865, 151.5), goes_on=True, by_right_end=True)
_LABELS = (
    _INSTANT,
    _TOGGLE,
    _CHANCE,
    _Label("sell", (315, 673.5), similarity=75),
    _Label("upgrade", (601, 674.5), similarity=85),
    _Label("set", (601, 115), similarity=100, goes_on=True),
)


def find_anchors(elements: Sequence[TextElement]) -> list[Pair]:
    """The most texts that agree on one place for the window; empty unless it is this screen."""
    found = [(label, _pair(label, e.box)) for label in _LABELS for e in elements if _says(e, label)]
    best: dict[_Label, Pair] = {}
    for (one, first), (other, second) in itertools.combinations(found, 2):
        if one is not other and first.seen != second.seen:
            best = max(best, _agreeing(found, fit_straight([first, second])), key=len)
    telling = best.keys() & {_INSTANT, _TOGGLE, _CHANCE}
    return list(best.values()) if len(best) >= 3 and len(telling) >= 2 else []


def fit_straight(pairs: Sequence[Pair]) -> View:
    """The best view that only moves, turns and scales. Two pairs are enough."""
    measured = np.array([complex(*pair.measured) for pair in pairs])
    seen = np.array([complex(*pair.seen) for pair in pairs])
    turn, move = np.polyfit(measured, seen, 1, w=[pair.weight for pair in pairs])
    return np.array(
        [[turn.real, -turn.imag, move.real], [turn.imag, turn.real, move.imag], [0, 0, 1]]
    )


def fit_angled(pairs: Sequence[Pair]) -> View:
    """The best view from any angle, with no more perspective than the pairs call for."""
    straight = fit_straight(pairs)
    to_unit = np.array([[1, 0, -600], [0, 1, -400], [0, 0, 300]]) / 300
    measured = project(to_unit, [pair.measured for pair in pairs])
    seen = project(to_unit @ np.linalg.inv(straight), [pair.seen for pair in pairs])
    rows, wanted = [], []
    for (x, y), (u, v), pair in zip(measured, seen, pairs, strict=True):
        equations = [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
        rows.append(np.multiply(equations, pair.weight))
        wanted += [(u - x) * pair.weight, (v - y) * pair.weight]
    rows.append(np.eye(8) * _PERSPECTIVE_COST * ([1] * 6 + [5] * 2))
    change = np.linalg.lstsq(np.vstack(rows), np.array(wanted + [0] * 8), rcond=None)[0]
    bend = np.eye(3) + np.append(change, 0).reshape(3, 3)
    return np.asarray(straight @ np.linalg.inv(to_unit) @ bend @ to_unit, np.float64)


def likely_window(image: Image) -> Box | None:
    """Where the window may be, judged by a gold button with a blue one on its right.

    This is a cheap hint of where to read: a small window's text is lost in a large frame.
    """
    step = max(1, image.shape[1] // 900)
    small = image[::step, ::step].astype(np.int16)
    warmth = small[..., 2] - small[..., 0]
    blobs = cv2.connectedComponentsWithStats((warmth > 70).astype(np.uint8))[2][1:]
    for x, y, width, height, area in sorted(blobs.tolist(), key=lambda blob: -blob[4])[:20]:
        beside = warmth[y : y + height, x + width + width // 8 : x + width + width * 3 // 4]
        is_button = width >= 24 and 2.2 < width / height < 5.5 and area > 0.45 * width * height
        if is_button and beside.size and np.median(beside) < -45:
            middle = (y + height / 2) * step
            ends = [
                Pair((GOLD_BUTTON.x, GOLD_BUTTON.centre[1]), (x * step, middle)),
                Pair((GOLD_BUTTON.right, GOLD_BUTTON.centre[1]), ((x + width) * step, middle)),
            ]
            return in_frame(fit_straight(ends), WINDOW.grown(0, 60)).clipped(size_of(image))
    return None


def _says(element: TextElement, label: _Label) -> bool:
    letters = "".join(filter(str.isalnum, element.text.casefold()))
    if label.goes_on:
        letters = letters[: len(label.letters)]
    return fuzz.ratio(letters, label.letters) >= label.similarity


def _pair(label: _Label, box: Box) -> Pair:
    return Pair(label.point, (box.right, box.centre[1]) if label.by_right_end else box.centre)


def _agreeing(found: list[tuple[_Label, Pair]], view: View) -> dict[_Label, Pair]:
    def miss(item: tuple[_Label, Pair]) -> float:
        return float(np.linalg.norm(project(view, item[1].measured)[0] - item[1].seen))

    if view[0, 0] <= abs(view[1, 0]):  # On its side or upside down.
        return {}
    reach = _REACH * scale_of(view)
    # The nearest of a label's candidates comes last, and so stays.
    return dict(item for item in sorted(found, key=miss, reverse=True) if miss(item) <= reach)
