"""A rig wired to a simulated PC on one virtual clock, through JPEG frames and serial bytes."""

from dataclasses import dataclass, field

from firmware_host import Hid
from rig.core.clock import VirtualClock
from rig.core.events import BAR_FRAME, Event
from rig.core.geometry import ScreenMap, Size
from rig.core.ports import Ports
from rig.core.text import TextReader
from rig.sim.card import CaptureCard, Darkroom
from rig.sim.chains import CLEAN, Chain
from rig.sim.pc import SimPC
from rig.sim.raid import Habits, UpgradeGame
from rig.sim.raid_screen import Window
from rig.sim.wire import SerialWire
from rig.upgrade.jobs import UpgradeJobs
from rig.upgrade.settings import UpgradeSettings
from rig.upgrade.store import CalibrationStore


@dataclass(frozen=True)
class Setup:
    """One user's PC, game and capture chain."""

    size: Size = (1280, 720)
    window: Window = field(default_factory=Window)
    chain: Chain = CLEAN
    habits: Habits = field(default_factory=Habits)
    fps: float = 30
    delay_s: float = 0.06
    baud: int = 9600


class Station:
    """Both sides of the cables: `jobs` is the rig, and `game` and `pc` hold the truth."""

    def __init__(
        self,
        setup: Setup,
        reader: TextReader,
        luck: list[int],
        *,
        online: bool = False,
        store: CalibrationStore | None = None,
        darkroom: Darkroom | None = None,
        seed: int = 0,
    ) -> None:
        self.clock = clock = VirtualClock()
        self.game = UpgradeGame(
            clock, luck, online=online, habits=setup.habits, window=setup.window
        )
        self.pc = SimPC(clock, self.game, setup.size)
        self.card = CaptureCard(
            clock, self.pc, setup.fps, setup.delay_s, setup.chain, seed=seed, darkroom=darkroom
        )
        self.wire = SerialWire(clock, self.pc, setup.baud, seed=seed)
        self.hid = Hid(self.wire.open, clock)
        self.events: list[Event] = []
        self.bar_frames: list[Event] = []
        self.cancelled = False
        self.ports = Ports(
            self.card,
            self.hid,
            reader,
            clock,
            lambda event: (self.bar_frames if event.kind == BAR_FRAME else self.events).append(
                event
            ),
            lambda: self.cancelled,
            ScreenMap(setup.chain.corners),
        )
        self.jobs = UpgradeJobs(self.ports, UpgradeSettings(), store or CalibrationStore())
