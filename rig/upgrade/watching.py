"""Counts a run in a video, which may begin with anything."""

from dataclasses import replace

from rig.core.errors import JobError, SourceEndedError
from rig.core.frames import Frame, Image
from rig.core.outcome import Outcome
from rig.core.ports import Ports
from rig.upgrade.anchors import likely_window
from rig.upgrade.calibration import Calibration
from rig.upgrade.eye import NO_FRAMES, LiveEye
from rig.upgrade.preflight import Preflight, decode, too_slow
from rig.upgrade.result import UpgradeResult
from rig.upgrade.run import Run
from rig.upgrade.settings import UpgradeSettings
from rig.upgrade.store import CalibrationStore

_FRAME_WAIT_S = 60.0


def watch_video(ports: Ports, settings: UpgradeSettings, limit: int) -> UpgradeResult:
    """It calibrates on the video itself, and leaves the stored calibration alone."""
    seeker = _Seeker(ports, Preflight(ports, settings, CalibrationStore()))
    while True:
        try:
            calibration, frame = seeker.next_idle_screen()
        except JobError as error:
            return UpgradeResult(error.outcome, str(error))
        ports.emit("calibration", frame, **calibration.to_json())
        eye = LiveEye(ports, calibration, frame)
        run = Run(ports, settings, eye=eye, idle=eye.begin(), limit=limit, toggle=None)
        result = run.play()
        if slow := too_slow(eye.first_times, settings):
            return replace(result, outcome=slow.outcome, message=str(slow))
        if result.outcome is Outcome.VIDEO_ENDED and not run.started:
            return replace(result, message="The video ended before a run started.")
        if run.started or result.outcome not in (Outcome.WRONG_SCREEN, Outcome.NO_SIGNAL):
            return result


class _Seeker:
    """OCR is slow, so it is tried only on likely frames, and ever less often while it fails."""

    def __init__(self, ports: Ports, preflight: Preflight) -> None:
        self._ports = ports
        self._preflight = preflight
        self._refusal = JobError(Outcome.NO_SIGNAL, NO_FRAMES)
        self._next_try = -float("inf")
        self._tries = 0

    def next_idle_screen(self) -> tuple[Calibration, Frame]:
        try:
            while (frame := self._ports.frames.read(_FRAME_WAIT_S)) is not None:
                self._ports.check_cancelled()
                if frame.time >= self._next_try and (calibration := self._try(frame)):
                    return calibration, frame
        except SourceEndedError:
            pass
        raise self._refusal

    def _try(self, frame: Frame) -> Calibration | None:
        self._next_try = frame.time + 0.1
        image, blank = decode(frame)
        if image is None:
            if not self._tries:
                self._refusal = JobError(
                    Outcome.NO_SIGNAL, f"No signal: the capture shows {blank}."
                )
            return None
        return self._calibrate(frame, image) if not self._tries or likely_window(image) else None

    def _calibrate(self, frame: Frame, image: Image) -> Calibration | None:
        self._next_try = frame.time + min(0.1 * 2**self._tries, 2)
        self._tries = min(self._tries + 1, 10)
        try:
            return self._preflight.calibrate(image)
        except JobError as error:
            if error.outcome not in (Outcome.WRONG_SCREEN, Outcome.ALREADY_RUNNING):
                raise
            self._refusal = error
            return None
