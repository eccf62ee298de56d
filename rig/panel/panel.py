"""The button, LED and buzzer on their pins, served by one thread."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from rig.panel.gestures import Gesture, GestureReader, Situation
from rig.panel.gpio import pin_factory
from rig.panel.patterns import Pattern, Player, Step
from rig.panel.settings import PanelSettings

log = logging.getLogger(__name__)

_DEBOUNCE_S = 0.02


class Panel:
    """Raises PinError. Every method returns at once; both callbacks run on the panel's thread.

    Times in a `Situation` are those of `time.monotonic`: a finger does not follow a virtual clock.
    """

    def __init__(
        self,
        settings: PanelSettings,
        situation: Callable[[], Situation],
        on_gesture: Callable[[Gesture], None],
    ) -> None:
        self._situation = situation
        self._on_gesture = on_gesture
        self._gestures = GestureReader(settings)
        self._player = Player()
        self._inbox: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._shown = Step(0)
        self._open_pins(settings)
        self._thread = threading.Thread(target=self._serve, name="panel", daemon=True)
        self._thread.start()

    def set_mood(self, mood: Pattern) -> None:
        self._inbox.put(partial(self._player.set_mood, mood))

    def play(self, cue: Pattern) -> None:
        self._inbox.put(partial(self._player.play, cue))

    def close(self) -> None:
        self._inbox.put(None)
        self._thread.join()
        self._show(Step(0))
        self._pins.close()

    def _open_pins(self, settings: PanelSettings) -> None:
        with pin_factory(), ExitStack() as pins:
            import gpiozero

            self._led = pins.enter_context(gpiozero.LED(settings.led_pin))
            self._buzzer, self._buzzer_on = None, 1.0
            if settings.buzzer == "active":
                self._buzzer = pins.enter_context(gpiozero.Buzzer(settings.buzzer_pin))
            elif settings.buzzer == "passive":
                tone = gpiozero.PWMOutputDevice(settings.buzzer_pin, frequency=settings.tone_hz)
                self._buzzer, self._buzzer_on = pins.enter_context(tone), 0.5
            button = pins.enter_context(
                gpiozero.Button(settings.button_pin, bounce_time=_DEBOUNCE_S)
            )
            button.when_pressed = lambda: self._edge(self._gestures.press)
            button.when_released = lambda: self._edge(self._gestures.release)
            self._pins = pins.pop_all()

    def _edge(self, read: Callable[[float, Situation], Gesture | None]) -> None:
        self._inbox.put(partial(self._interpret, read, time.monotonic()))

    def _interpret(self, read: Callable[[float, Situation], Gesture | None], now: float) -> None:
        gesture = read(now, self._situation())
        if gesture is not None:
            self._on_gesture(gesture)

    def _serve(self) -> None:
        while True:
            now = time.monotonic()
            step, due = self._player.output(now)
            self._guarded(partial(self._show, step))
            due = min(due, self._gestures.hold_due or due)
            try:
                task = self._inbox.get(timeout=max(0.0, due - now))
            except queue.Empty:
                # Only with no edge waiting, or a short press handled late would become a hold.
                task = partial(self._interpret, self._gestures.tick, time.monotonic())
            if task is None:
                return
            self._guarded(task)

    @staticmethod
    def _guarded(task: Callable[[], None]) -> None:
        try:
            task()
        except Exception:
            log.exception("The panel hit an error and carries on.")

    def _show(self, step: Step) -> None:
        shown, self._shown = self._shown, step
        if step.light != shown.light:
            self._led.value = step.light
        if step.sound != shown.sound and self._buzzer is not None:
            self._buzzer.value = self._buzzer_on if step.sound else 0
