"""The specified failure count and stop conditions."""

import logging
from collections import deque
from enum import Enum

import numpy as np

from rig.core.errors import InvalidInputError
from rig.core.frames import Image
from rig.upgrade.detector import ProgressBarDetector, ProgressBarState

log = logging.getLogger(__name__)

_STATES_TO_STOP = 4


class StopReason(Enum):
    MAX_ATTEMPTS_REACHED = "max_attempts_reached"
    SUCCESS = "success"
    CONNECTION_ERROR = "connection_error"


_STOPPING_STATES = {
    ProgressBarState.STANDBY: StopReason.SUCCESS,
    ProgressBarState.CONNECTION_ERROR: StopReason.CONNECTION_ERROR,
}


class UpgradeAttemptMonitor:
    """Counts failures and says when to stop. Once stopped, its count and reason are final."""

    def __init__(self, detector: ProgressBarDetector, max_attempts: int) -> None:
        if isinstance(max_attempts, bool) or not isinstance(max_attempts, int | np.integer):
            raise InvalidInputError(f"max_attempts must be a whole number, not {max_attempts!r}.")
        if max_attempts <= 0:
            raise InvalidInputError(f"max_attempts must be positive, not {max_attempts}.")
        self._detector = detector
        self._max_attempts = max_attempts
        self._fail_count = 0
        self._recent: deque[ProgressBarState] = deque(maxlen=_STATES_TO_STOP)
        self._stop_reason: StopReason | None = None

    @property
    def fail_count(self) -> int:
        return self._fail_count

    @property
    def current_state(self) -> ProgressBarState | None:
        """None before the first frame."""
        return self._recent[-1] if self._recent else None

    @property
    def recent_states(self) -> tuple[ProgressBarState, ...]:
        """The last four, oldest first."""
        return tuple(self._recent)

    @property
    def stop_reason(self) -> StopReason | None:
        return self._stop_reason

    def process_frame(self, bgr_image: Image) -> ProgressBarState:
        """Ask the detector about one picture of the bar, and return its answer."""
        state, previous = self._detector.detect_state(bgr_image), self.current_state
        self._recent.append(state)
        if state is not previous:
            log.debug("State transition: %s → %s", previous and previous.name, state.name)
        if self._stop_reason is None:
            if state is ProgressBarState.FAIL and previous is not state:
                self._fail_count += 1
            self._stop_reason = self._reason_to_stop(state)
            if self._stop_reason is not None:
                log.debug(
                    "Stopping: %s after %d failures", self._stop_reason.name, self._fail_count
                )
        return state

    def _reason_to_stop(self, state: ProgressBarState) -> StopReason | None:
        if self._fail_count >= self._max_attempts:
            return StopReason.MAX_ATTEMPTS_REACHED
        if self._recent.count(state) == _STATES_TO_STOP:
            return _STOPPING_STATES.get(state)
        return None
