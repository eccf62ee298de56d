"""A job's events as lines on standard error."""

import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rig.service.bus import EventBus

_UNSAID = {"job_started", "job_finished", "run_ended", "bar_state", "screenshot"}
_CLICKS = {"start": "Clicked to start.", "halt": "Clicked to halt."}


def printable(text: object) -> str:
    """Text from a screen or a file must not be able to steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in str(text))


def say(text: str) -> None:
    with suppress(OSError, ValueError):  # The terminal may have gone, and the job has not.
        print(printable(text), file=sys.stderr, flush=True)


def confirm(question: str) -> bool | None:
    """None if there is nobody to answer."""
    say(f"{question} [y/N]")
    answer = sys.stdin.readline() if sys.stdin else ""
    return answer.strip().lower() in ("y", "yes") if answer else None


def show_event(kind: str, data: Mapping[str, Any]) -> None:
    line = data.get("message")
    if kind == "failure":
        line = f"Failure {data.get('fail_count')}."
    elif kind == "upgrade":
        line = line or "Upgraded."
    elif kind == "click":
        line = line or _CLICKS.get(data.get("purpose", ""))
    if line and kind not in _UNSAID:
        say(f"warning: {line}" if kind == "warning" else f"  {line}")


@contextmanager
def showing(events: "EventBus") -> Iterator[None]:
    """From a thread of its own, so that the job never waits for the terminal."""
    finished = threading.Event()

    def relay() -> None:
        while (event := subscription.get(0.05)) or not finished.is_set():
            if event:
                show_event(event.kind, event.data)

    with events.subscribe() as subscription:
        thread = threading.Thread(target=relay, name="progress", daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join(2.0)
