import configparser
import os
import subprocess
import sys
from contextlib import closing

import pytest

from rig.core.files import bundled
from rig.panel import patterns
from rig.panel.gestures import Situation
from rig.panel.gpio import PinError
from rig.panel.panel import Panel
from rig.panel.settings import PanelSettings
from tests.waiting import wait_until


def open_panel(seen, **settings):
    return closing(Panel(PanelSettings(**settings), Situation, seen.append))


def test_short_press(pins):
    seen = []
    with open_panel(seen, short_press_s=20, long_hold_s=30):
        pins.pin(17).drive_low()
        pins.pin(17).drive_high()
        assert wait_until(lambda: seen) == ["short"]


def test_hold(pins):
    seen = []
    with open_panel(seen, short_press_s=0.01, long_hold_s=0.05):
        pins.pin(17).drive_low()
        assert wait_until(lambda: seen) == ["long"]


@pytest.mark.parametrize(("buzzer", "on", "hertz"), [("active", 1, None), ("passive", 0.5, 2000)])
def test_cue_sounds_and_the_led_returns_to_ready(pins, buzzer, on, hertz):
    with open_panel([], buzzer=buzzer) as panel:
        pin = pins.pin(18)
        panel.play(patterns.PRESS_AGAIN)
        wait_until(lambda: len(pin.states) == 5 and pins.pin(27).state)
        assert [change.state for change in pin.states] == [0, on, 0, on, 0]
        assert pin.frequency == hertz
    assert not pins.pin(27).state


def test_pin_in_use_is_explained_and_the_others_are_freed(pins):
    from gpiozero import LED

    with LED(17), pytest.raises(PinError, match="Another program"):
        Panel(PanelSettings(), Situation, print)
    with open_panel([]):
        assert wait_until(lambda: pins.pin(27).state)


def test_field_report_10_unwritable_working_directory_is_named(tmp_path):
    (tmp_path / "lgpio.py").write_text("raise FileNotFoundError(2, 'No such file', '.lgd-nfy-3')")
    code = (
        "from rig.panel.gpio import *\n"
        "try:\n  with pin_factory(): pass\n"
        "except PinError as error: print(error)"
    )
    env = {name: value for name, value in os.environ.items() if not name.startswith("GPIOZERO")}
    said = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert f"{tmp_path} must be writable" in said.stdout
    assert "Falling back" not in said.stderr


def test_field_report_10_unit_gives_lgpio_a_writable_directory():
    unit = configparser.ConfigParser(strict=False, interpolation=None)
    unit.read(bundled("systemd") / "rig.service")
    service = unit["Service"]
    assert service["WorkingDirectory"] == f"/run/{service['RuntimeDirectory']}"
    assert "GPIOZERO_PIN_FACTORY=lgpio" in service["Environment"]
