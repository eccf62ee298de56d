"""Which item of a menu the keyboard's highlight is on, without knowing its colour."""

from collections.abc import Sequence

from rig.core.frames import Image
from rig.core.geometry import Box
from rig.core.text import TextElement
from rig.menus.appearance import style_of
from rig.menus.labels import Hit

_DIFFERENT = 45
"""Levels, in any channel of the text or of its background."""


def items_with(target: Hit, lines: Sequence[TextElement], *, across: bool) -> list[Box]:
    """The target's box, then those of the other items in its column or, `across`, in its row."""
    box = target.line.box
    reach = 1.5 * box.height

    def lines_up(other: Box) -> bool:
        if across:
            return abs(other.centre[1] - box.centre[1]) < box.height / 2
        edges = other.x - box.x, other.right - box.right, other.centre[0] - box.centre[0]
        return min(map(abs, edges)) < reach

    others = (line.box for line in lines if not box.contains(line.box.centre))
    alike = (other for other in others if 0.6 < other.height / box.height < 1.6)
    return [target.box, *(other for other in alike if lines_up(other))]


def highlighted(items: list[Box], image: Image, before: Image | None) -> Box | None:
    """The one item that stands out. Headings and greyed items do too, but never change."""
    styles = [style_of(image, box) for box in items]
    company = [sum(a.distance(b) < _DIFFERENT for b in styles) for a in styles]
    odd = [n for n, alike in enumerate(company) if alike == 1 and max(company) > 1]
    if before is not None and before.shape == image.shape:
        odd = [n for n in odd if styles[n].distance(style_of(before, items[n])) >= _DIFFERENT]
    return items[odd[0]] if len(odd) == 1 else None
