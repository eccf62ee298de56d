"""Ports that report each use, so that the watchdog is fed by a job's own progress."""

from collections.abc import Callable
from dataclasses import dataclass

from firmware_host.port import Port
from rig.core.clock import Clock
from rig.core.frames import Frame
from rig.core.ports import FrameSource

Beat = Callable[[], None]

_LONGEST_WAIT_S = 0.5


def no_beat() -> None:
    """For a rig without a watchdog."""


@dataclass(frozen=True)
class BeatingClock:
    clock: Clock
    beat: Beat

    def now(self) -> float:
        return self.clock.now()

    def sleep(self, seconds: float) -> None:
        for part_s in _in_parts(seconds):
            self.clock.sleep(part_s)
            self.beat()


@dataclass(frozen=True)
class BeatingFrames:
    frames: FrameSource
    beat: Beat

    def read(self, timeout_s: float) -> Frame | None:
        return self._wait(self.frames.read, timeout_s)

    def latest(self, timeout_s: float) -> Frame | None:
        return self._wait(self.frames.latest, timeout_s)

    def _wait(self, take: Callable[[float], Frame | None], timeout_s: float) -> Frame | None:
        for part_s in _in_parts(timeout_s):
            frame = take(part_s)
            self.beat()
            if frame is not None:
                return frame
        return None


class BeatingPort:
    """A handshake on a silent line takes seconds, all of them spent in `read`."""

    def __init__(self, port: Port, beat: Beat) -> None:
        self.name, self.baud = port.name, port.baud
        self._port = port
        self._beat = beat

    def write(self, data: bytes) -> None:
        self._port.write(data)

    def read(self, timeout_s: float) -> bytes:
        self._beat()
        return self._port.read(timeout_s)

    def close(self) -> None:
        self._port.close()


def _in_parts(seconds: float) -> list[float]:
    whole, rest_s = divmod(max(seconds, 0.0), _LONGEST_WAIT_S)
    return [_LONGEST_WAIT_S] * int(whole) + ([rest_s] if rest_s or not whole else [])
