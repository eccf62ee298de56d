"""Seeded Count and Spend runs: who runs them, on what, and what goes wrong."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from rig.bench.station import Setup, Station
from rig.sim.card import Glitch, Signal
from rig.sim.chains import CHAINS
from rig.sim.raid import Habits
from rig.sim.raid_screen import BAR, WINDOW, Window

_SIGNALS: tuple[Signal, ...] = ("black", "blue", "bars", "frozen")


@dataclass(frozen=True)
class Scenario:
    seed: int
    setup: Setup
    spend: bool
    limit: int
    luck: list[int]
    online: bool
    continue_upgrade: bool
    fault: str | None
    fault_at_s: float
    """From the start of the job."""


def random_setup(seed: int) -> Setup:
    """What decides the pixels. Runs that share it share their frames."""
    rng = random.Random(f"setup {seed}")
    chain = rng.choice(list(CHAINS.values()))
    if chain.corners is not None:
        a, b, c, d = (
            (x + rng.uniform(-0.04, 0.04), y + rng.uniform(-0.04, 0.04)) for x, y in chain.corners
        )
        chain = replace(chain, corners=(a, b, c, d))
    scale = rng.uniform(0.85 if chain.corners else 0.62, 1.03)
    x, y = (
        rng.randint(0, int(room - need * scale))
        for room, need in ((1280, WINDOW.width), (720, WINDOW.height))
    )
    habits = Habits(
        attempt_s=0.6 * 5 ** rng.random() ** 1.5,
        flash_s=rng.choice([None, None, 0.15]),
        pulses_per_attempt=rng.uniform(0.5, 3),
        dims=rng.choice(["window", "window", "bar"]),
    )
    return Setup(window=Window(x, y, scale), chain=chain, habits=habits)


def random_scenario(seed: int, setup: Setup) -> Scenario:
    """Odd seeds have a fault."""
    rng = random.Random(f"run {seed}")
    habits = replace(
        setup.habits,
        server_wait_s=rng.uniform(0.05, 1.2),
        offline_wait_s=rng.uniform(10, 30) if rng.random() < 0.04 else rng.uniform(0.5, 3),
        acts_on=rng.choice(["button_down", "button_up"]),
    )
    setup = replace(
        setup,
        habits=habits,
        fps=rng.choice([15, 20, 25, 30, 30, 50, 60]),
        delay_s=rng.uniform(0.03, 0.15),
        baud=rng.choice([9600, 9600, 115200]),
    )
    spend, luck = rng.random() < 0.5, [rng.randint(0, 5), rng.randint(0, 3)]
    limit = rng.randint(1, 5) if spend or rng.random() < 0.3 else 99
    return Scenario(
        seed,
        setup,
        spend,
        limit,
        luck,
        online=spend or rng.random() < 0.1,
        continue_upgrade=spend and rng.random() < 0.5,
        fault=rng.choice(list(FAULTS)) if seed % 2 else None,
        fault_at_s=rng.uniform(0.1, 0.6 + habits.attempt_s * min(limit, luck[0] + 1)),
    )


def _glitch(kind: Glitch) -> Callable[[Station, random.Random], None]:
    return lambda station, rng: station.card.glitches.update({kind: rng.uniform(0.02, 0.15)})


def _cover_bar(station: Station, rng: random.Random) -> None:
    """A hand on the PC's own mouse, once the rig has parked and clicked."""
    if not station.game.running or station.pc.buttons_down:
        station.clock.call_later(0.1, lambda: _cover_bar(station, rng))
        return
    x, y, width, height = station.game.window.place(BAR)
    station.pc.move_pointer((x + width * rng.random(), y + height * rng.uniform(-0.3, 0.6)))


def _dim(station: Station, rng: random.Random) -> None:
    station.card.brightness = rng.choice([0.5, 0.7])


def _move_window(station: Station, rng: random.Random) -> None:
    dx, dy = (round(rng.choice([-1, 1]) * 80 ** rng.random()) for _ in range(2))
    station.move_window(dx, dy * rng.randint(0, 1))


def _pull_serial(station: Station, rng: random.Random) -> None:
    station.wire.unplug()
    station.clock.call_later(rng.choice([rng.uniform(0.2, 3), 60]), station.wire.plug)


RECOVERABLE: dict[str, Callable[[Station, random.Random], None]] = {
    "dropped frames": _glitch("dropped"),
    "repeated frames": _glitch("repeated"),
    "truncated frames": _glitch("truncated"),
    "grey-bottomed frames": _glitch("grey bottom"),
    "brief signal loss": lambda s, rng: s.lose_signal(rng.choice(_SIGNALS), rng.uniform(0.03, 0.3)),
    "pointer over the bar": _cover_bar,
    "camera dimming": _dim,
    "serial loss": lambda station, rng: setattr(station.wire, "loss", 0.15),
    "serial noise": lambda station, rng: setattr(station.wire, "noise", 0.15),
}
FAULTS = RECOVERABLE | {
    "signal loss": lambda s, rng: s.lose_signal(rng.choice(_SIGNALS), rng.uniform(0.3, 4)),
    "signal gone": lambda station, rng: station.lose_signal(rng.choice(_SIGNALS), 600),
    "video cable pulled": lambda s, rng: s.lose_signal("unplugged", rng.choice([1, 2.5, 600])),
    "serial cable pulled": _pull_serial,
    "window moved": _move_window,
    "cancel": lambda station, rng: setattr(station, "cancelled", True),
}
