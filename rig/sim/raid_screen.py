"""A drawing of Raid's upgrade screen, from its measured boxes and colours.

The figures are repeated here rather than shared with the rig, so that a slip on either side shows.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, cast

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from rig.core.frames import Image
from rig.core.geometry import Box, Size

Colour = tuple[int, int, int]

WINDOW = Box(8, 31, 1187, 697)
BAR = Box(440, 187, 427, 31)
TOGGLE = Box(755, 627, 198, 66)
_TROUGH = Box(443, 191, 421, 23)
_GOLD, _WHITE, _BLACK = (46, 134, 180), (255, 255, 255), (0, 0, 0)
_YELLOW, _RED, _EMPTY = (88, 206, 231), (70, 96, 255), (15, 32, 35)
_PALE, _GREY = (121, 225, 247), (132, 143, 144)
_LABELS = [
    ("Artifact Upgrade", Box(30, 42, 205, 26), _PALE),
    ("Set: Swift Parry", Box(535, 106, 132, 19), _PALE),
    ("Upgrade Chance: Minimal", Box(667, 143, 195, 18), _WHITE),
    ("Instant Upgrade", Box(380, 583, 138, 18), _WHITE),
    ("Sell", Box(294, 664, 42, 20), _WHITE),
    ("34,650", Box(575, 635, 56, 17), _WHITE),
    ("Upgrade", Box(553, 663, 97, 25), _WHITE),
    ("Upgrade 1 Level", Box(770, 648, 176, 25), _WHITE),
    ("Upgrade", Box(1058, 131, 73, 20), _WHITE),
    ("Enchant", Box(1058, 233, 71, 16), _GREY),
    ("Rework", Box(1060, 333, 66, 16), _GREY),
    ("Ascend", Box(1060, 434, 66, 16), _GREY),
]
_STATS = ["HP 8%", "SPD 11", "C.RATE 5%", "DEF 24"]


@dataclass(frozen=True)
class Window:
    """Where the game's window is on the screen: its top left corner and its scale."""

    x: int = 46
    y: int = 11
    scale: float = 1.0

    def place(self, box: Box) -> Box:
        """A measured box in screen pixels."""
        left, right = (self.x + round((n - WINDOW.x) * self.scale) for n in (box.x, box.right))
        top, bottom = (self.y + round((n - WINDOW.y) * self.scale) for n in (box.y, box.bottom))
        return Box(left, top, right - left, bottom - top)

    @classmethod
    def filling(cls, size: Size) -> "Window":
        scale = min(size[0] / WINDOW.width, size[1] / WINDOW.height)
        return cls(round((size[0] - WINDOW.width * scale) / 2), 0, scale)


@dataclass(frozen=True)
class UpgradeScene:
    """`fill` is None while idle, when the bar shows the piece's stats instead."""

    window: Window = Window()
    level: int = 10
    instant_upgrade: bool = False
    fill: float | None = None
    pulse: float = 1.0
    flash: Literal["FAIL", "SUCCESS"] | None = None
    opacity: float = 0.0
    dimmed: Literal["window", "bar"] | None = None
    dialog: bool = False

    def draw(self, size: Size) -> Image:
        pen = _Pen(
            _backdrop(size, self.window, self.level, self.instant_upgrade).copy(), self.window
        )
        self._draw_trough(pen)
        if self.dimmed:
            pen.pixels(WINDOW if self.dimmed == "window" else BAR.grown(1, 1))[:] //= 2
        if self.dialog:
            _draw_dialog(pen)
        return pen.image

    def _draw_trough(self, pen: "_Pen") -> None:
        trough = pen.pixels(_TROUGH)
        if self.fill is None:
            pen.text(f"ATK {140 + 9 * self.level}", Box(448, 196, 62, 13), _PALE)
            pen.text(f"Level {self.level + 1}: +{self.level}", Box(596, 196, 104, 13), _PALE)
            pen.text("next substat at 12", Box(716, 196, 128, 13), _GREY)
        else:
            trough[:, : round(trough.shape[1] * self.fill)] = np.multiply(_YELLOW, self.pulse)
        if self.flash is None:
            return
        beneath = trough.copy()
        if self.flash == "FAIL":
            trough[:] = _RED
            pen.text("FAIL", Box(628, 194, 51, 17), _WHITE, outline=True)
        else:
            trough[:] = _YELLOW
            pen.text("SUCCESS", Box(607, 195, 93, 15), _BLACK)
        trough[:] = trough * self.opacity + beneath * (1 - self.opacity)


class _Pen:
    """Draws in the measured coordinates, wherever the window is."""

    def __init__(self, image: Image, window: Window) -> None:
        self.image = image
        self._window = window

    def pixels(self, box: Box) -> Image:
        height, width = self.image.shape[:2]
        return self.image[self._window.place(box).clipped((width, height)).slices]

    def plate(self, box: Box, colour: Colour, frame: int = 0) -> None:
        if frame:
            self.pixels(box)[:] = _GOLD
        self.pixels(box.grown(-frame, -frame))[:] = colour

    def text(self, words: str, box: Box, colour: Colour, *, outline: bool = False) -> None:
        pixels = self.pixels(box)
        if not pixels.size:
            return
        for ink, stroke in ([(_BLACK, 5)] if outline else []) + [(colour, 1)]:
            size = pixels.shape[1], pixels.shape[0]
            cover = cv2.resize(_lettering(words, stroke), size, interpolation=cv2.INTER_AREA)
            pixels[:] = pixels + (np.array(ink) - pixels) * (cover[..., np.newaxis] / 255)


@lru_cache(maxsize=128)
def _lettering(words: str, stroke: int) -> Image:
    font = ImageFont.load_default(64)
    left, top, right, bottom = font.getbbox(words, stroke_width=1)
    mask = Pillow.new("L", (int(right - left), int(bottom - top)))
    ImageDraw.Draw(mask).text((-left, -top), words, 255, font, stroke_width=stroke)
    return np.asarray(mask)


@lru_cache(maxsize=4)
def _backdrop(size: Size, window: Window, level: int, instant_upgrade: bool) -> Image:
    pen = _Pen(np.full((size[1], size[0], 3), (74, 58, 52), np.uint8), window)
    _draw_clouds(pen.pixels(WINDOW))
    pen.plate(Box(8, 31, 1187, 46), (43, 28, 4))
    pen.plate(Box(324, 90, 556, 426), (52, 39, 7), frame=1)
    _draw_glow(pen.pixels(Box(428, 165, 440, 72)))
    pen.plate(Box(350, 142, 75, 74), (120, 40, 110), frame=3)
    pen.text(f"+{level}", Box(390, 196, 28, 14), _WHITE)
    for row, stat in enumerate(_STATS):
        top = 241 + round(row * 44.5)
        pen.plate(Box(338, top, 527, 35), (88, 71, 20))
        pen.text(stat, Box(350, top + 10, 11 * len(stat), 15), _WHITE)
    pen.plate(BAR, _BLACK, frame=2)
    pen.plate(_TROUGH, _EMPTY)
    pen.plate(Box(337, 574, 34, 34), (24, 20, 8), frame=2)
    if instant_upgrade:
        pen.text("v", Box(343, 581, 22, 20), (60, 220, 90))
    pen.plate(Box(181, 625, 269, 70), (53, 43, 20), frame=2)
    pen.plate(Box(468, 625, 268, 70), (3, 123, 183), frame=2)
    pen.plate(Box(470, 658, 264, 35), (0, 116, 179))
    pen.plate(Box(753, 625, 268, 70), (156, 124, 22), frame=2)
    pen.plate(Box(755, 660, 198, 33), (148, 111, 0))
    pen.plate(Box(953, 627, 66, 66), (124, 95, 0))
    pen.text("*", Box(971, 645, 30, 30), _WHITE)
    for words, box, colour in _LABELS:
        pen.text(words, box, colour)
    return pen.image


def _draw_clouds(pixels: Image) -> None:
    height, width = pixels.shape[:2]
    rng = np.random.default_rng(1)
    clouds = cv2.resize(rng.uniform(-18, 18, (9, 16)), (width, height))
    pixels[:] = clouds[..., np.newaxis] + (100, 95, 25)
    for x, y in rng.random((60, 2)):
        pixels[int(y * height) :, int(x * width) :][:2, :2] = (190, 190, 140)


def _draw_glow(pixels: Image) -> None:
    height, width = pixels.shape[:2]
    stops = np.array([(50, 54, 40), (50, 87, 94), (52, 39, 7)])
    along = np.linspace(0, 1, width)
    row = np.stack([np.interp(along, (0, 0.39, 1), stops[:, c]) for c in range(3)], axis=1)
    strength = np.clip(2 * np.hanning(height), 0, 1)[:, np.newaxis, np.newaxis]
    pixels[:] = cast(Image, pixels + (row - pixels) * strength)


def _draw_dialog(pen: _Pen) -> None:
    pen.plate(Box(300, 189, 603, 380), (20, 16, 6), frame=2)
    pen.plate(Box(304, 194, 595, 371), (97, 65, 11), frame=1)
    for row, colour in enumerate([(105, 70, 8), (122, 81, 8), (139, 92, 8), (118, 79, 9)]):
        pen.plate(Box(305, 197 + 2 * row, 593, 2), colour)
    pen.text("Connection error", Box(491, 232, 220, 24), _PALE)
    pen.text("The server cannot be reached", Box(451, 350, 300, 20), _WHITE)
    pen.plate(Box(501, 470, 200, 60), (3, 123, 183), frame=2)
    pen.text("Retry", Box(569, 489, 64, 24), _WHITE)
