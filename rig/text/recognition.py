"""Reading one line, and placing its words."""

from itertools import pairwise
from statistics import median
from typing import NamedTuple, cast

import cv2
import numpy as np

from rig.core.frames import Image, size_of
from rig.text.detection import resized
from rig.text.models import Network

_HEIGHT, _MIN_WIDTH, _MAX_WIDTH = 48, 48, 3200
_STEP = 8
"""The network gives one guess for every so many columns."""
_PADDING = (128, 128, 128)
_WORD_GAP_PITCHES, _WORD_GAP_STEPS = 2.2, 6


class Span(NamedTuple):
    """A word, with its ends as fractions of the line."""

    text: str
    start: float
    end: float


class Line(NamedTuple):
    words: list[Span]
    confidence: float


class _Letter(NamedTuple):
    text: str
    step: float


class Recogniser:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._alphabet = ["", *network.metadata("character").splitlines(), " "]

    def read(self, strip: Image) -> Line:
        """Lines go one at a time: a batch pads each to the longest, which costs more."""
        columns, rows = size_of(strip)
        width = min(max(round(columns * _HEIGHT / rows), 1), _MAX_WIDTH)
        spare = max(_MIN_WIDTH - width, -width % _STEP)
        padded = cv2.copyMakeBorder(
            resized(strip, width, _HEIGHT), 0, 0, 0, spare, cv2.BORDER_CONSTANT, value=_PADDING
        )
        guesses = self._network.run(cast(Image, padded))
        best = guesses.argmax(axis=1)
        steps = np.flatnonzero((best != 0) & (best != np.append(0, best[:-1])))
        letters = [_Letter(self._alphabet[best[step]], step + 0.5) for step in steps]
        words = _words(letters, width / _STEP)
        return Line(words, float(guesses[steps, best[steps]].mean()) if words else 0.0)


def _words(letters: list[_Letter], length: float) -> list[Span]:
    """Split at spaces, and at wide gaps: neighbouring tabs often come without a space."""
    gaps = [b.step - a.step for a, b in pairwise(letters) if a.text.strip() and b.text.strip()]
    pitch = median(gaps) if gaps else _HEIGHT / _STEP / 2
    wide = max(_WORD_GAP_PITCHES * pitch, _WORD_GAP_STEPS)
    groups: list[list[_Letter]] = [[]]
    for letter in letters:
        if groups[-1] and (letter.text.isspace() or letter.step - groups[-1][-1].step > wide):
            groups.append([])
        if not letter.text.isspace():
            groups[-1].append(letter)
    reach = 0.5 * pitch + 0.5
    return [
        Span(
            "".join(letter.text for letter in group),
            min(max((group[0].step - reach) / length, 0.0), 0.9),
            max(min((group[-1].step + reach) / length, 1.0), 0.1),
        )
        for group in groups
        if group
    ]
