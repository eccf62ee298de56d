"""The `text` section of the configuration."""

from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from rig.core.settings import Settings


class TextSettings(Settings):
    parser: Literal["ocr", "omniparser"] = "ocr"
    """What reads the screen. OmniParser falls back to on-device OCR when it fails."""

    url: str = "http://127.0.0.1:8000"
    """The OmniParser server."""

    timeout_s: float = Field(default=60.0, gt=0, le=3600)
    """The longest that reading one screen may take."""

    idle_exit_s: float = Field(default=300.0, gt=0, le=86400)
    """The OCR process gives its memory back after this long without work."""

    detect_width: int | None = Field(default=None, ge=320, le=3840)
    """Text is looked for in a copy of the frame this wide. Raise it if small text is missed.

    By default it is two thirds of the frame's width, from 896 to 1280.
    """

    threads: int = Field(default=2, ge=1, le=16)
    """Cores that on-device OCR may use."""

    @field_validator("url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("expected an address such as http://192.168.1.20:8000")
        return url
