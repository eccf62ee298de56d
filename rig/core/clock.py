"""Time, passed in so that a job gives the same answer on a real or a virtual clock."""

import heapq
import itertools
import time
from collections.abc import Callable
from typing import Protocol


class Clock(Protocol):
    """Monotonic seconds."""

    def now(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...


class SystemClock:
    """The machine's monotonic clock."""

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(max(0.0, seconds))


class VirtualClock:
    """A clock that moves only when slept on, running scheduled calls in order as it goes."""

    def __init__(self, start: float = 0.0) -> None:
        self._now = start
        self._calls: list[tuple[float, int, Callable[[], object]]] = []
        self._order = itertools.count()

    def now(self) -> float:
        return self._now

    def sleep(self, seconds: float) -> None:
        self.wait_for(lambda: False, seconds)

    def call_at(self, when: float, call: Callable[[], object]) -> None:
        heapq.heappush(self._calls, (max(when, self._now), next(self._order), call))

    def call_later(self, seconds: float, call: Callable[[], object]) -> None:
        self.call_at(self._now + seconds, call)

    def wait_for(self, ready: Callable[[], object], timeout_s: float) -> bool:
        """Advance until `ready()` is true or the time is up, and say which it was."""
        deadline = self._now + max(0.0, timeout_s)
        while not ready():
            if not self._calls or self._calls[0][0] > deadline:
                self._now = max(self._now, deadline)
                return False
            when, _, call = heapq.heappop(self._calls)
            self._now = max(self._now, when)
            call()
        return True
