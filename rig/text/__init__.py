"""Screen parsers: on-device OCR and OmniParser."""

import logging
from collections.abc import Callable
from typing import Protocol

from rig.core.text import TextReader
from rig.text.settings import TextSettings
from rig.text.waiting import WhileWaiting

_log = logging.getLogger(__name__)


class Reader(TextReader, Protocol):
    @property
    def pid(self) -> int | None:
        """The OCR process, if one is running."""

    def close(self) -> None:
        """Kill the OCR process. A later read starts another."""


def open_reader(
    settings: TextSettings | None = None,
    on_warning: Callable[[str], object] = _log.warning,
    while_waiting: WhileWaiting = lambda: None,
) -> Reader:
    """The parser that the settings name. Nothing is started or contacted before the first read."""
    from rig.text.omniparser import OmniParserReader
    from rig.text.process import ProcessReader

    settings = settings or TextSettings()
    if settings.parser == "omniparser":
        return OmniParserReader(settings, on_warning, while_waiting)
    return ProcessReader(settings, while_waiting)
