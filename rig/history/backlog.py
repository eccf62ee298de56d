"""What is waiting to be written: a queue whose producer never waits and whose memory is bounded."""

import threading
from dataclasses import dataclass, field

from rig.core.frames import Frame
from rig.history.bars import BarFrame

_PICTURE_BYTES, _TIMELINE_BYTES, _VITAL_BYTES = 16 << 20, 32 << 20, 40 << 20
"""As the backlog grows, pictures and bar frames are dropped first, then events, then anything."""
_HURRY_BYTES = 2 << 20
_GATHER_S = 2.0
"""How long events wait for company, so that the SD card sees few writes."""


@dataclass(eq=False)
class Draft:
    """A run on its way to the database. Jobs set the `lost` flags, and the writer the rest."""

    kind: str
    game: str | None
    started: float
    params: str
    id: int | None = None
    packs: int = 0
    lost_pictures: bool = False
    lost_replay: bool = False
    begun: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    saved: bool = False


@dataclass(frozen=True)
class Begin:
    run: Draft


@dataclass(frozen=True)
class Step:
    run: Draft
    seq: int
    time: float
    kind: str
    data: str
    frame: Frame | None
    repetition_at: float | None
    """The wall time, if this is a benchmark's repetition."""


@dataclass(frozen=True)
class Bar:
    run: Draft
    frame: BarFrame


@dataclass(frozen=True)
class End:
    run: Draft
    ended: float
    outcome: str
    result: str


Item = Begin | Step | Bar | End


def is_vital(item: Item) -> bool:
    """Whether it is written at once, synced, and tried again if the disk refuses it."""
    if isinstance(item, Step):
        return item.repetition_at is not None
    return not isinstance(item, Bar)


class Backlog:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._items: list[Item] = []
        self._bytes = 0
        self._hurry = False
        self.closed = False

    def has_room_for_picture(self, size: int) -> bool:
        """One picture larger than the whole bound (4K pixels) may pass while little else waits."""
        return self._bytes + size <= _PICTURE_BYTES or self._bytes < _HURRY_BYTES

    def put(self, item: Item, size: int) -> bool:
        with self._changed:
            limit = _VITAL_BYTES if is_vital(item) else _TIMELINE_BYTES
            if self.closed or self._bytes + size > limit:
                return False
            self._items.append(item)
            self._bytes += size
            self._hurry |= is_vital(item) or self._bytes > _HURRY_BYTES
            if self._hurry or len(self._items) == 1:
                self._changed.notify()
            return True

    def take(self, timeout_s: float | None) -> list[Item]:
        """The next batch, which is empty if the time is up or the backlog is closed."""
        with self._changed:
            if self._changed.wait_for(lambda: self._items or self.closed, timeout_s):
                self._changed.wait_for(lambda: self._hurry or self.closed, _GATHER_S)
            items, self._items, self._bytes, self._hurry = self._items, [], 0, False
            return items

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify()
