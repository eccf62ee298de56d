"""Hands events on without ever making the job wait."""

import logging
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rig.core.events import BAR_FRAME, Event, EventSink

log = logging.getLogger(__name__)


class Subscription:
    """Events for another thread. A reader that falls behind loses the oldest."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._events: queue.SimpleQueue[Event] = queue.SimpleQueue()

    def put(self, event: Event) -> None:
        if event.kind == BAR_FRAME:
            return
        if self._events.qsize() >= self._capacity:
            with suppress(queue.Empty):
                self._events.get_nowait()
        self._events.put(Event(event.kind, event.time, event.data))  # Frames are too big to queue.

    def get(self, timeout_s: float) -> Event | None:
        try:
            return self._events.get(timeout=timeout_s)
        except queue.Empty:
            return None


class EventBus:
    def __init__(self) -> None:
        self._sinks: tuple[EventSink, ...] = ()
        self._changing = threading.Lock()

    def publish(self, event: Event) -> None:
        for sink in self._sinks:
            try:
                sink(event)
            except Exception:
                log.exception("A listener failed on a %s event.", event.kind)

    @contextmanager
    def listening(self, sink: EventSink) -> Iterator[None]:
        """The sink runs on the job's own thread, so it must return at once."""
        with self._changing:
            self._sinks += (sink,)
        try:
            yield
        finally:
            with self._changing:
                self._sinks = tuple(other for other in self._sinks if other is not sink)

    @contextmanager
    def subscribe(self, capacity: int = 512) -> Iterator[Subscription]:
        subscription = Subscription(capacity)
        with self.listening(subscription.put):
            yield subscription
