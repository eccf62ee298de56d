"""The specified rules alone, polled every 250 ms: what the rig is measured against."""

from contextlib import suppress

from rig.bench.station import Setup
from rig.core.errors import BadFrameError
from rig.core.outcome import Outcome
from rig.core.ports import Ports
from rig.sim.raid_screen import BAR, TOGGLE
from rig.upgrade.detector import ProgressBarDetector
from rig.upgrade.monitor import StopReason, UpgradeAttemptMonitor
from rig.upgrade.result import UpgradeResult

POLL_S = 0.25
_GIVE_UP_S = 90


def poll_run(ports: Ports, setup: Setup, limit: int) -> UpgradeResult:
    """It is told where the bar and the toggle are."""
    bar, (x, y) = setup.in_frame(BAR.grown(1, 1)), setup.window.place(TOGGLE).centre
    monitor = UpgradeAttemptMonitor(ProgressBarDetector(), limit)
    began = ports.clock.now()
    try:
        ports.input.move(x / setup.size[0], y / setup.size[1])
        ports.input.click()
        poll_at = ports.clock.now()
        while monitor.stop_reason is None:
            if ports.cancelled() or poll_at - began > _GIVE_UP_S:
                return UpgradeResult(Outcome.CANCELLED, "", clicked=True)
            poll_at += POLL_S
            ports.clock.sleep(poll_at - ports.clock.now())
            with suppress(BadFrameError):
                if (frame := ports.frames.latest(POLL_S)) is not None:
                    monitor.process_frame(frame.crop(bar))
        if monitor.stop_reason is StopReason.MAX_ATTEMPTS_REACHED:
            ports.input.click()
    except ConnectionError as error:
        return UpgradeResult(Outcome.HID_LOST, str(error), clicked=True)
    upgrades = int(monitor.stop_reason is StopReason.SUCCESS)
    remaining = limit - monitor.fail_count - upgrades
    outcome = Outcome(monitor.stop_reason.name)
    return UpgradeResult(outcome, "", monitor.fail_count, upgrades, remaining, True, "idle")
