"""Runs the `rig` command on mock pins that another process works through standard input.

Each line (down, up or beeps) is answered with one line of JSON.
"""

import json
import runpy
import threading
import time
from itertools import pairwise

from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPWMPin

from rig.panel.settings import PanelSettings


def _answer(factory: MockFactory) -> None:
    panel = PanelSettings()
    button, led, buzzer = map(factory.pin, (panel.button_pin, panel.led_pin, panel.buzzer_pin))
    # Not sys.stdin, whose lock a waiting thread would still hold when Python exits.
    with open(0, "rb", buffering=0, closefd=False) as lines:
        for line in lines:
            reply: object = time.monotonic()
            if line.strip() == b"down":
                button.drive_low()
            elif line.strip() == b"up":
                button.drive_high()
            else:
                changes = list(buzzer.states)
                reply = [end.timestamp for start, end in pairwise(changes) if start.state]
                del buzzer.states[: len(changes) - 1], led.states[:-1]
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    Device.pin_factory = MockFactory(pin_class=MockPWMPin)
    threading.Thread(target=_answer, args=(Device.pin_factory,), daemon=True).start()
    runpy.run_module("rig", run_name="__main__")
