"""What presses of the one button mean. Pure logic: the caller supplies the times."""

import math
from dataclasses import dataclass
from enum import StrEnum

from rig.panel.settings import PanelSettings

_BOUNCE_S = 0.05


class Gesture(StrEnum):
    SHORT = "short"
    LONG = "long"
    CANCEL = "cancel"
    ACKNOWLEDGE = "acknowledge"
    ASK_AGAIN = "ask_again"
    """The gesture would void unspent attempts, so it has to be repeated."""


@dataclass(frozen=True)
class Situation:
    """What the rig is doing, as far as the button cares."""

    busy: bool = False
    alarm: bool = False
    idle_since: float = -math.inf
    needs_confirming: frozenset[Gesture] = frozenset()


class GestureReader:
    def __init__(self, settings: PanelSettings) -> None:
        self._settings = settings
        self._down_at: float | None = None
        """The start of a press that may still become a gesture."""
        self._up_at = -math.inf
        self._asked: tuple[Gesture, float] | None = None

    @property
    def hold_due(self) -> float | None:
        """When `tick` must next be called."""
        return None if self._down_at is None else self._down_at + self._settings.long_hold_s

    def press(self, now: float, situation: Situation) -> Gesture | None:
        if now - self._up_at < _BOUNCE_S:
            return None  # The contact bounced as it opened.
        if situation.busy:
            return Gesture.CANCEL
        if now - situation.idle_since < self._settings.quiet_s:
            return None
        if situation.alarm:
            return Gesture.ACKNOWLEDGE
        self._down_at = now
        return None

    def release(self, now: float, situation: Situation) -> Gesture | None:
        hold = self.tick(now, situation)
        down_at, self._down_at, self._up_at = self._down_at, None, now
        if down_at is None or now - down_at > self._settings.short_press_s:
            return hold
        return self._start(Gesture.SHORT, down_at, now, situation)

    def tick(self, now: float, situation: Situation) -> Gesture | None:
        """A hold takes effect while the button is still down, so the user knows to let go."""
        down_at = self._down_at
        if down_at is None or now < down_at + self._settings.long_hold_s:
            return None
        self._down_at = None
        return self._start(Gesture.LONG, down_at, now, situation)

    def _start(
        self, gesture: Gesture, down_at: float, now: float, situation: Situation
    ) -> Gesture | None:
        asked, self._asked = self._asked, None
        if situation.busy or situation.alarm or situation.idle_since > down_at:
            return None
        confirmed = (
            asked is not None
            and asked[0] is gesture
            and asked[1] >= situation.idle_since
            and down_at - asked[1] <= self._settings.confirm_s
        )
        if gesture in situation.needs_confirming and not confirmed:
            self._asked = gesture, now
            return Gesture.ASK_AGAIN
        return gesture
