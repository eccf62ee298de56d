"""Raid's upgrade screen as a game that keeps its own truth."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from rig.core.clock import VirtualClock
from rig.sim.pc import InputEvent
from rig.sim.raid_screen import TOGGLE, UpgradeScene, Window

State = Literal["idle", "filling", "waiting", "dialog"]

_FULL = 0.9
_STEPS = 40
"""An animation has this many different pictures, so that frames can be cached."""


@dataclass(frozen=True)
class Habits:
    """Whatever is not known about the real game, and so has to be varied."""

    attempt_s: float = 1.0
    server_wait_s: float = 0.3
    offline_wait_s: float = 2.0
    flash_s: float | None = None
    """How long FAIL stays plainly red; None if it fades over the whole next attempt."""
    pulses_per_attempt: float = 1.5
    acts_on: Literal["button_down", "button_up"] = "button_down"
    dims: Literal["window", "bar"] = "window"


class Click(NamedTuple):
    time: float
    effect: Literal["start", "halt", "ignored", "missed"]


class UpgradeGame:
    """`luck` holds the number of failures before each success; after the last, all fail."""

    def __init__(
        self,
        clock: VirtualClock,
        luck: Iterable[int] = (3,),
        *,
        online: bool = False,
        habits: Habits = Habits(),
        window: Window = Window(),  # noqa: B008 (frozen)
    ) -> None:
        self.online = online
        self.habits = habits
        self.window = window
        self.instant_upgrade = False
        self.affordable_attempts = math.inf
        self.clicks_to_ignore = 0
        self._clock = clock
        self._turn = 0
        self._pressed_at = (-1.0, -1.0)
        self.next_piece(luck)

    def next_piece(self, luck: Iterable[int]) -> None:
        """The player closes any dialog and picks a piece. The truth starts again from zero."""
        self.failures = 0
        self.upgrades = 0
        self.clicks: list[Click] = []
        self._luck = deque(luck)
        self.last_result: Literal["FAIL", "SUCCESS"] | None = None
        self.result_at = 0.0
        self._enter("idle")

    @property
    def running(self) -> bool:
        return self.state in ("filling", "waiting")

    def handle(self, event: InputEvent) -> None:
        if event.kind == "button_down":
            self._pressed_at = event.pointer
        if event.kind != self.habits.acts_on or event.code != "left":
            return
        toggle = self.window.place(TOGGLE)
        if not toggle.contains(event.pointer):
            # A press that is dragged off its button before the release is no click.
            if not toggle.contains(self._pressed_at):
                self.clicks.append(Click(event.time, "missed"))
        elif self.clicks_to_ignore or self.state in ("waiting", "dialog"):
            self.clicks_to_ignore = max(0, self.clicks_to_ignore - 1)
            self.clicks.append(Click(event.time, "ignored"))
        else:
            self.clicks.append(Click(event.time, "halt" if self.running else "start"))
            self.toggle()

    def toggle(self) -> None:
        """What the button does, whoever presses it."""
        if self.running:
            self._enter("idle")
        else:
            self._attempt()

    def scene(self) -> UpgradeScene:
        elapsed = self._clock.now() - self._since
        fill, cycles = None, 0.0
        if self.state == "filling":
            done = _stepped(elapsed / self.habits.attempt_s)
            fill, cycles = _FULL * done, done * self.habits.pulses_per_attempt
        elif self.state != "idle":
            fill, cycles = _FULL, (_stepped(elapsed / 1.2 % 1) if self.running else 0)
        opacity = self._opacity()
        return UpgradeScene(
            self.window,
            level=10 + self.upgrades,
            instant_upgrade=self.instant_upgrade,
            fill=fill,
            pulse=round(0.675 - 0.325 * math.cos(2 * math.pi * cycles), 2),
            flash=self.last_result if opacity else None,
            opacity=opacity,
            dimmed=self.habits.dims if self.state in ("waiting", "dialog") else None,
            dialog=self.state == "dialog",
        )

    def _opacity(self) -> float:
        elapsed = self._clock.now() - self.result_at
        if self.last_result == "SUCCESS":
            return float(np.interp(_stepped(elapsed / 1.2), (0.3, 1), (1, 0)))
        if self.last_result is None:
            return 0.0
        done = _stepped(elapsed / self.habits.attempt_s)
        if self.habits.flash_s is not None:
            plain = self.habits.flash_s / self.habits.attempt_s
            return float(np.interp(done, (0, plain, plain * 1.3), (1, 0.6, 0)))
        return float(np.interp(done * _FULL, (0, 0.04, 0.68, 0.88, _FULL), (1, 0.8, 0.23, 0.03, 0)))

    def _enter(self, state: State, lasting_s: float | None = None) -> None:
        self.state: State = state
        self._since = self._clock.now()
        self._turn += 1
        turn = self._turn
        if lasting_s is not None:
            self._clock.call_later(lasting_s, lambda: self._finish(turn))

    def _attempt(self) -> None:
        if self.failures + self.upgrades < self.affordable_attempts:
            self._enter("filling", self.habits.attempt_s)
        else:
            self._enter("idle")

    def _finish(self, turn: int) -> None:
        if turn != self._turn:  # A click has ended that attempt.
            return
        if self.state == "waiting":
            self._answer()
        elif self._luck and self._luck[0] == 0:
            habits = self.habits
            self._enter("waiting", habits.server_wait_s if self.online else habits.offline_wait_s)
        else:
            if self._luck:
                self._luck[0] -= 1
            self.failures += 1
            self.last_result, self.result_at = "FAIL", self._clock.now()
            self._attempt()

    def _answer(self) -> None:
        if self.online:
            self._luck.popleft()
            self.upgrades += 1
            self.last_result, self.result_at = "SUCCESS", self._clock.now()
        self._enter("idle" if self.online else "dialog")


def _stepped(share: float) -> float:
    return min(int(share * _STEPS + 1e-6), _STEPS) / _STEPS
