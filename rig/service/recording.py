"""The job that saves video."""

from collections.abc import Callable
from pathlib import Path

from rig.capture.recording import record
from rig.core.clock import Clock
from rig.core.outcome import Outcome
from rig.core.ports import FrameSource
from rig.service.results import JobResult


def record_to(
    path: Path,
    frames: FrameSource,
    clock: Clock,
    seconds: float | None,
    cancelled: Callable[[], bool],
) -> JobResult:
    summary = record(frames, path, clock, seconds, cancelled)
    message = f"Recorded {summary.frames} frames in {summary.duration_s:.1f} s."
    return JobResult("record", Outcome.DONE, message, summary.to_json())
