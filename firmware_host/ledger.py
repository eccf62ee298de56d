"""Which request a reply answers, in a protocol whose replies name only the command.

The bridge answers in order or not at all. So a reply is credited to the oldest unanswered frame of
its command, and every frame before that one is written off. The reply may really be for a later
frame, which costs a resend; it is never for an earlier one, which would be a false confirmation.
"""

from collections import deque
from statistics import median_low
from typing import NamedTuple

LONGEST_REPLY_S = 0.55
"""The protocol allows 500 ms; the rest is for the wire."""


class Sent(NamedTuple):
    ticket: int
    """The same for every copy of one request."""
    command: int
    time: float
    wire_s: float
    """How long the frame and its reply spend on the wire."""


class Ledger:
    """The frames that may still be answered, and how long answers take."""

    def __init__(self) -> None:
        self._open: list[Sent] = []
        self.last_reply_at = float("-inf")
        self._latencies_s: deque[float] = deque(maxlen=5)

    @property
    def latency_s(self) -> float:
        """The bridge's usual delay beyond wire time. One slow reply does not change it."""
        return median_low(self._latencies_s) if self._latencies_s else 0.0

    @property
    def settled(self) -> bool:
        return not self._open

    def add(self, sent: Sent) -> None:
        self._open.append(sent)

    def awaiting(self, command: int) -> list[Sent]:
        return [sent for sent in self._open if sent.command == command]

    def expire(self, now: float) -> None:
        """Only silence writes frames off: a bridge that still answers may be behind with them."""
        if now - self.last_reply_at >= LONGEST_REPLY_S:
            self._open = [sent for sent in self._open if now - sent.time < LONGEST_REPLY_S]

    def credit(self, command: int, now: float, *, prompt: bool) -> int | None:
        """The ticket that a reply answers. `prompt` says that it was read as it arrived."""
        candidates = self.awaiting(command)
        if not candidates:
            return None
        self.last_reply_at = now
        at_least_s = max(now - candidates[-1].time - candidates[-1].wire_s, 0.0)
        if prompt and (len(candidates) == 1 or at_least_s > self.latency_s):
            self._latencies_s.append(at_least_s)
        del self._open[: self._open.index(candidates[0]) + 1]
        return candidates[0].ticket
