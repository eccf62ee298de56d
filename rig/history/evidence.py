"""All that was kept of one run, whether it lies in the history or in an exported file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rig.core.errors import BadFrameError, InvalidInputError
from rig.core.events import Event
from rig.core.frames import Frame, JpegFrame
from rig.history import bars
from rig.history.records import Entry, Run


@dataclass(frozen=True)
class Evidence:
    run: Run
    timeline: Sequence[Entry]
    bar_packs: Sequence[str]
    bars_complete: bool
    """False if bar frames were dropped or pruned, so that a replay may differ from the run."""
    read: Callable[[str], bytes | None]
    """A picture or a pack by name; None if it is gone."""

    def events(self) -> list[Event]:
        return [Event(e.kind, e.time, e.data, self._frame(e)) for e in self.timeline]

    def bar_frames(self) -> Iterator[bars.BarFrame]:
        """Unpacked as they are asked for. Raises InvalidInputError at one that is damaged."""
        for name in self.bar_packs:
            try:
                yield from bars.unpack(self.read(name) or b"")
            except ValueError as error:
                raise InvalidInputError(
                    f"The bar frames {name} of run {self.run.id} are damaged: {error}."
                ) from error

    def _frame(self, entry: Entry) -> Frame | None:
        data = self.read(entry.picture) if entry.picture else None
        time = entry.time if entry.picture_time is None else entry.picture_time
        try:
            return JpegFrame(time, data) if data else None
        except BadFrameError:
            return None
