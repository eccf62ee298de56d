"""What a job reports as it goes. The panel, history, console and log all listen to these."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rig.core.frames import Frame

BAR_FRAME = "bar_frame"
"""Sent for every frame of a Count or Spend: the few pixels that were judged, to keep losslessly.

It is evidence, not a step of the timeline, and most listeners skip it.
"""


@dataclass(frozen=True)
class Event:
    """`data` is plain JSON; a `message` in it is a sentence for people. `frame` is evidence."""

    kind: str
    time: float
    data: Mapping[str, Any] = field(default_factory=dict)
    frame: Frame | None = None


EventSink = Callable[[Event], None]
"""Must return at once and never raise: the halt click may be waiting on it."""


def discard(event: Event) -> None:
    """The sink for when nobody listens."""
