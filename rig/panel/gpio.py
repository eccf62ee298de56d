"""Opens gpiozero's pin factory, and explains why when it cannot."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rig.core.errors import RigError


class PinError(RigError):
    """The GPIO pins cannot be used. `fix` says what to do about it."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(f"{problem} {fix}")
        self.problem = problem
        self.fix = fix


@contextmanager
def pin_factory() -> Iterator[Any]:
    """Whatever goes wrong inside, with the factory or with a pin, becomes a PinError."""
    # Left to itself, gpiozero falls back with only a warning to factories that fail on a Pi 5.
    os.environ.setdefault("GPIOZERO_PIN_FACTORY", "lgpio")
    try:
        from gpiozero import Device

        Device.ensure_pin_factory()
        yield Device.pin_factory
    except Exception as error:  # lgpio's own errors have no other base.
        reason = str(error) or type(error).__name__
        raise PinError(f"The GPIO pins cannot be used: {reason}.", _fix(error)) from error


def _fix(error: Exception) -> str:
    text = f"{type(error).__name__} {error}".lower()
    if isinstance(error, ImportError):
        return (
            "On a Raspberry Pi, run `sudo apt install python3-lgpio` and use an environment made "
            "with --system-site-packages. Elsewhere, set `panel: {enabled: false}`."
        )
    if ".lgd-nfy" in text:
        return f"lgpio makes a pipe in the working directory: {Path.cwd()} must be writable."
    if "busy" in text or "inuse" in text:
        return "Another program or overlay has the pin: stop it, or configure another pin."
    if "pwm" in text:
        return "A passive buzzer needs PWM. With mock pins, set GPIOZERO_MOCK_PIN_CLASS=mockpwmpin."
    return (
        "Check that this user is in the gpio group and, on a Pi 5, that gpiozero is 2.0.1.post3 "
        "or later."
    )
