"""The keyboard: which keys should be down, and whether the PC is known to agree."""

from collections.abc import Iterable

from firmware_host import protocol
from firmware_host.link import Link


class Keyboard:
    def __init__(self, link: Link) -> None:
        self.held: tuple[int, ...] = ()
        self.owed = True
        """Whether the PC may hold something else. At the start, nothing is known of it."""
        self._link = link

    def press(self, usages: Iterable[int]) -> None:
        self._set(tuple(dict.fromkeys((*self.held, *usages))))

    def release(self, usages: Iterable[int]) -> None:
        gone = set(usages)
        self._set(tuple(usage for usage in self.held if usage not in gone))

    def let_go(self) -> None:
        """Want nothing held; `send` tells the PC."""
        self.owed |= bool(self.held)
        self.held = ()

    def send(self) -> None:
        self._set(self.held)

    def _set(self, held: tuple[int, ...]) -> None:
        report = protocol.keyboard(held)
        self.held, self.owed = held, True
        self._link.send_state(report)
        self.owed = False
