"""The whole configuration: each package's section, and those that are the service's own."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from firmware_host import DEFAULT_BAUD, PointerOptions
from rig.capture.settings import CaptureSettings
from rig.core.settings import Settings
from rig.history.settings import HistorySettings
from rig.menus.settings import MenuSettings
from rig.panel.settings import NetworkSettings, PanelSettings
from rig.service.requests import Count, Request, Spend
from rig.text.settings import TextSettings
from rig.upgrade.settings import UpgradeSettings

VERSION = 1


class HidSettings(Settings):
    port: str | None = None
    """The bridge's serial port. By default, the only one there is."""
    baud: int = Field(default=DEFAULT_BAUD, ge=1200, le=1_000_000)
    pointer: Literal["absolute", "relative", "hybrid"] = "absolute"
    """Relative is for games that ignore an absolute pointer; hybrid, for PCs that ignore its
    buttons."""
    area: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)
    """The captured screen's x, y, width and height, as fractions of the PC's whole desktop."""
    screen_size: tuple[PositiveInt, PositiveInt] = (1920, 1080)
    """The screen's size in pixels, for the relative pointer."""
    hold_s: float = Field(default=0.06, gt=0, le=1)
    """How long a key or button stays down."""
    gap_s: float = Field(default=0.05, ge=0, le=1)
    """The least time between two strokes."""

    def pointer_options(self) -> PointerOptions:
        return PointerOptions(self.pointer, self.area, self.screen_size)

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.pointer_options()
        return self


Jobs = Annotated[
    tuple[Request, ...],
    BeforeValidator(lambda jobs: [jobs] if isinstance(jobs, str | dict) else jobs),
]


class GestureSettings(Settings):
    """Each gesture runs its jobs in order, and stops at the first that is not sure of itself."""

    short: Jobs = (Count(),)
    long: Jobs = (Spend(),)


class WebSettings(Settings):
    enabled: bool = True
    host: str = "127.0.0.1"
    """Any other address needs a token."""
    port: int = Field(default=8470, ge=0, le=65535)
    token: str | None = Field(default=None, min_length=16, repr=False)


class Config(Settings):
    version: Literal[1] = 1
    source: str | None = None
    """Short for `capture.source`."""
    capture: CaptureSettings = CaptureSettings()
    hid: Annotated[
        HidSettings, BeforeValidator(lambda hid: {"port": hid} if isinstance(hid, str) else hid)
    ] = HidSettings()
    text: TextSettings = TextSettings()
    upgrade: UpgradeSettings = UpgradeSettings()
    menus: MenuSettings = MenuSettings()
    panel: PanelSettings = PanelSettings()
    gestures: GestureSettings = GestureSettings()
    network: NetworkSettings = NetworkSettings()
    history: HistorySettings = HistorySettings()
    web: WebSettings = WebSettings()

    @model_validator(mode="after")
    def _check(self) -> Self:
        panel, network = self.panel, self.network
        taken = (panel.button_pin, panel.led_pin, panel.buzzer_pin) if panel.enabled else ()
        if network.switch == "relay" and network.relay_pin in taken:
            raise ValueError(f"network.relay_pin {network.relay_pin} is one of the panel's pins")
        if self.source and self.capture.source:
            raise ValueError("give source or capture.source, not both")
        return self
