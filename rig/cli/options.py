"""The options that every command takes, before or after its name."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from rig.core.errors import InvalidInputError

if TYPE_CHECKING:
    from rig.service.settings import Config

HELP = """\b
Options of every command:
  --source SOURCE  /dev/video0, picamera, an MJPEG URL, or a video or image file
  --hid PORT       The bridge's serial port
  --config FILE    A YAML file of settings; flags win over it
  --json           Print one JSON object, and ask nothing"""

_WITH_VALUES = ("--source", "--hid", "--config")


@dataclass(frozen=True)
class Options:
    json: bool = False
    source: str | None = None
    hid: str | None = None
    config: Path | None = None

    @classmethod
    def take_from(cls, arguments: Sequence[str]) -> tuple[Self, list[str]]:
        """The options, and the arguments that are left for the command."""
        values, left, json = {}, [], False
        words = iter(arguments)
        for word in words:
            name, equals, value = word.partition("=")
            if word == "--":
                left += [word, *words]
            elif word == "--json":
                json = True
            elif name in _WITH_VALUES:
                values[name] = value if equals else next(words, "")
                if not values[name] or values[name].startswith("--"):
                    raise InvalidInputError(f"{name} needs a value.")
            else:
                left.append(word)
        source, hid, config = (values.get(name) for name in _WITH_VALUES)
        path = Path(config) if config else None
        return cls(json, source and absolute(source), hid and absolute(hid), path), left

    def load(self) -> "Config":
        from rig.service.config import find_config, load_config

        return load_config(find_config(self.config), source=self.source, hid=self.hid)


def absolute(name: str) -> str:
    """A file's name as a service in another folder would need it. Other names stay as they are."""
    is_file = ("/" in name or "." in name) and os.access(name, os.F_OK)
    return str(Path(name).absolute()) if is_file else name
