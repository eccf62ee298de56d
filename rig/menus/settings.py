"""The `menus` section of the configuration."""

from pathlib import Path

from pydantic import Field

from rig.core.settings import Settings


class MenuSettings(Settings):
    games_dir: Path | None = None
    """Your own game files. By default, `games` in the state folder."""

    hold_s: float = Field(default=0.1, ge=0.01, le=2)
    """How long keys and clicks are held. Games that poll once a frame miss shorter ones."""

    timeout_s: float = Field(default=30.0, gt=0, le=3600)
    """How long to wait for a screen, or for a lost picture, where the graph gives no timeout."""

    max_tries: int = Field(default=5, ge=1, le=20)
    """How often one transition, or one recovery, may fail before the rig gives it up."""
