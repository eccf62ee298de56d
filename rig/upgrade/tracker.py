"""Follows a run through its readings: what to tell the monitor, and whether to trust the count."""

import sys
from collections import deque
from collections.abc import Callable
from typing import Literal

import numpy as np

from rig.upgrade.bar import RED_HIDES_FILL, RED_OFF, Phase, Reading
from rig.upgrade.detector import ProgressBarDetector, ProgressBarState
from rig.upgrade.layout import FULL
from rig.upgrade.monitor import StopReason, UpgradeAttemptMonitor
from rig.upgrade.settings import UpgradeSettings

_REPEAT_S = 0.25
"""The pace the monitor was specified for, at which four in a row means about a second."""
_RESET = 0.25
"""A fill this far below the last belongs to a new attempt."""
_RUNNING = (Phase.FILLING, Phase.WAITING, Phase.FAIL)
_AT_REST = (Phase.IDLE, Phase.DIALOG, Phase.SUCCESS)


def _swatch(*bgr: int) -> np.ndarray[tuple[int, ...], np.dtype[np.uint8]]:
    return np.array([[bgr]], np.uint8)


# The detector is shown each phase in a colour that is well inside its rule.
_PROGRESS = _swatch(50, 145, 165)
_SWATCHES = {
    Phase.IDLE: _swatch(15, 32, 35),
    Phase.FILLING: _PROGRESS,
    Phase.WAITING: _PROGRESS,
    Phase.SUCCESS: _PROGRESS,
    Phase.FAIL: _swatch(50, 70, 200),
    Phase.DIALOG: _swatch(97, 65, 11),
}


class Tracker:
    """Every failure has two witnesses: the red flash, and the fill starting again.

    Where they disagree, or the picture was away long enough to hide both, `doubt` says so.
    """

    def __init__(
        self,
        settings: UpgradeSettings,
        limit: int,
        idle: tuple[float, Reading],
        emit: Callable[..., None],
    ) -> None:
        self.started = False
        self.limit_reached = False
        self.upgrade_count = 0
        self.doubt: str | None = None
        self.phase = Phase.IDLE
        """The last phase on which two frames agreed."""
        self.moved_at, self._moved = idle
        """When the picture last proved to be live."""
        self.attempt_at = self.moved_at
        self.last = self._moved
        self._settings = settings
        self._emit = emit
        self._monitor = UpgradeAttemptMonitor(ProgressBarDetector(), limit)
        self._earlier_failures = 0
        self._told_at = -np.inf
        self._start_due = np.inf
        self._armed = True
        self._failed_at = -np.inf
        self._fills: deque[tuple[float, float]] = deque(maxlen=64)
        self._reached = (self.moved_at, 0.0)

    @property
    def fail_count(self) -> int:
        return self._earlier_failures + self._monitor.fail_count

    @property
    def stopped(self) -> Literal["idle", "dialog"] | None:
        reason = self._monitor.stop_reason
        if reason is StopReason.SUCCESS:  # Four times STANDBY, whatever led to it.
            return "idle"
        return "dialog" if reason is StopReason.CONNECTION_ERROR else None

    @property
    def fill(self) -> float:
        """How far the current attempt is known to have come."""
        return self._reached[1]

    def expect_start(self, since: float) -> None:
        """The game has been clicked. From now on an idle picture could be hiding a run."""
        self._start_due = since + self._settings.shortest_attempt_s

    def observe(self, time: float, reading: Reading) -> None:
        if reading.phase is Phase.UNREADABLE:
            return
        if reading.phase in _AT_REST or reading.differs_from(self._moved):
            self._judge_blind_spell(time, reading)
            self.moved_at, self._moved = time, reading
        if self._armed and self.last.phase is Phase.FAIL:
            self._judge_flash(time, reading)
        elif reading.phase is self.last.phase is not Phase.FAIL:
            self._agree(time, reading.phase)
        if not self._armed and reading.red < RED_OFF:
            self._armed = True
        self._follow_fill(time, reading)
        self.last = reading

    def running_since(self, since: float, now: float) -> bool:
        """Whether recent frames, all later than `since`, prove that the game is running."""
        if self.last.phase not in _RUNNING or self.last.has_text or now - self.moved_at > 0.25:
            return False
        return self._failed_at > max(since, now - 0.3) or self._advancing(max(since, now - 0.6))

    def time_left_s(self, now: float) -> float:
        """How soon the current attempt may end."""
        (began, first), (time, fill) = (
            self._fills[0] if self._fills else self._reached,
            self._reached,
        )
        rate = FULL / self._settings.shortest_attempt_s
        if time - began >= 0.1 and fill > first:
            rate = min(rate, (fill - first) / (time - began))
        return (FULL - fill) / rate - (now - time)

    def _judge_flash(self, time: float, reading: Reading) -> None:
        """The last frame was red. A second witness makes that a failure."""
        fill_reset = reading.fill is not None and reading.fill < self.fill - _RESET
        if reading.red >= RED_OFF or fill_reset:
            if self._most_filled(time) < 0.5:
                self._distrust("FAIL showed before the bar had filled")
            self._armed, self._failed_at = False, time
            self._tell(time, Phase.FILLING)
            self._tell(time, Phase.FAIL)
            self._begin_attempt(time)
            self._emit("failure", fail_count=self.fail_count)
        elif reading.phase is Phase.IDLE:
            self._distrust("one frame showed FAIL, and no other bore it out")

    def _agree(self, time: float, phase: Phase) -> None:
        if phase is Phase.IDLE and not self.started:
            self._begin_attempt(time)
            return
        if phase is not self.phase and phase in (Phase.SUCCESS, Phase.DIALOG):
            self._end_attempt(time, phase)
        if phase is not self.phase or time - self._told_at >= _REPEAT_S:
            self._tell(time, phase)
        if phase in _AT_REST:
            self._begin_attempt(time)

    def _end_attempt(self, time: float, phase: Phase) -> None:
        if phase is Phase.SUCCESS and self.upgrade_count and self.fill < 0.5:
            return  # The same flash, fading.
        if self._most_filled(time) < 0.7:
            self._distrust(f"the {phase.value} came before the bar had filled")
        if phase is Phase.SUCCESS:
            self.upgrade_count += 1
            self._emit("upgrade", upgrade_count=self.upgrade_count)

    def _tell(self, time: float, phase: Phase) -> None:
        if self._monitor.stop_reason is not None and phase is not self.phase:
            self._watch_on()
        before = self._monitor.current_state
        state = self._monitor.process_frame(_SWATCHES[phase])
        if phase is not self.phase or (state is ProgressBarState.FAIL and before is not state):
            self._emit("bar_state", state=state.name, phase=phase.value)
        self.started, self.phase, self._told_at = True, phase, time
        if self._monitor.stop_reason is StopReason.MAX_ATTEMPTS_REACHED:
            self.limit_reached = True
            self._watch_on()

    def _watch_on(self) -> None:
        """A stopped monitor is final, but what the game does next must be reported too."""
        self._earlier_failures = self.fail_count
        self._monitor = UpgradeAttemptMonitor(ProgressBarDetector(), sys.maxsize)

    def _begin_attempt(self, time: float) -> None:
        self.attempt_at, self._reached = time, (time, 0.0)
        self._fills.clear()

    def _follow_fill(self, time: float, reading: Reading) -> None:
        if reading.fill is None:
            if reading.red >= RED_HIDES_FILL and not self._armed and time == self.moved_at:
                self._reached = (time, self.fill)  # So fresh a flash means a young attempt.
            return
        if self._fills and reading.fill < self._fills[-1][1] - _RESET:
            self._fills.clear()
        self._fills.append((time, reading.fill))
        if reading.fill >= self.fill - _RESET:
            self._reached = (time, reading.fill)
        elif self._advancing(-np.inf):
            self._distrust("a new attempt began, and the end of the last was not seen")
            self.attempt_at, self._reached = time, (time, reading.fill)

    def _advancing(self, since: float) -> bool:
        fills = [fill for time, fill in self._fills if time > since]
        return len(fills) >= 3 and min(fills[-2:]) >= fills[0] + 0.012

    def _most_filled(self, time: float) -> float:
        """How far the quickest attempt could have come by now."""
        then, fill = self._reached
        return fill + FULL * (time - then) / self._settings.shortest_attempt_s

    def _judge_blind_spell(self, time: float, after: Reading) -> None:
        """Missing, unreadable and frozen frames are all the same: could they hide a failure?"""
        before, span_s = self._moved, time - self.moved_at
        if before.phase is Phase.IDLE and after.phase is not Phase.IDLE:
            # A frozen idle picture looks like a live one, until the run is suddenly under way.
            slack = 0.05 if time > self._start_due else 0.35
            most = FULL * span_s / self._settings.shortest_attempt_s + slack
            if (after.fill or 0) > most or after.red > max(before.red, 0) + 0.2:
                self._distrust("the start of the run was not seen")
        if span_s < self._settings.fail_visible_s or self._hid_nothing(time, before, after):
            return
        self._distrust(f"the picture was lost or frozen for {span_s:.2f} s")

    def _hid_nothing(self, time: float, before: Reading, after: Reading) -> bool:
        span_s = time - self.moved_at
        if before.phase in _AT_REST and after.phase in (before.phase, Phase.IDLE):
            return (
                self.started or time < self._start_due or span_s < self._settings.shortest_attempt_s
            )
        if before.phase is Phase.WAITING and after.phase in (
            Phase.WAITING,
            Phase.DIALOG,
            Phase.SUCCESS,
        ):
            return True  # Only the attempt that succeeds needs the server.
        if span_s > 0.8 * self._settings.shortest_attempt_s:
            return False
        # At most one attempt has ended. Either none can have, or it shows, or the same one ran on.
        same_flash = RED_OFF <= after.red <= before.red + 0.05
        return (
            self._most_filled(time) < FULL - 0.05
            or same_flash
            or after.phase in (Phase.SUCCESS, Phase.DIALOG)
            or (after.phase is Phase.FAIL and self._armed)
            or (after.fill is not None and after.fill >= self.fill - 0.03)
        )

    def _distrust(self, reason: str) -> None:
        if self.doubt is None:
            self.doubt = reason
            self._emit("gap", message=f"The count is uncertain: {reason}.")
