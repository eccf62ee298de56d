"""The `history` section of the configuration."""

from pydantic import Field

from rig.core.settings import Settings

MB = 1_000_000


class HistorySettings(Settings):
    max_mb: float = Field(default=500, ge=0, le=10_000_000)
    """The cap on evidence and timelines. The oldest go first; results and numbers stay."""

    min_free_mb: float = Field(default=100, ge=0, le=10_000_000)
    """No evidence is written while the disk has less room than this."""
