"""Finds and loads the configuration file."""

import os
from pathlib import Path

from rig.core.documents import read_document
from rig.service.settings import VERSION, Config

INSTALLED = Path("/etc/rig/config.yaml")


def find_config(named: Path | None = None) -> Path | None:
    """The file named, else RIG_CONFIG, else the user's own, else the installed service's."""
    if named is not None:
        return named
    if from_environment := os.environ.get("RIG_CONFIG"):
        return Path(from_environment)
    own = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "rig/config.yaml"
    return next((path for path in (own, INSTALLED) if os.access(path, os.F_OK)), None)


def load_config(path: Path | None, *, source: str | None = None, hid: str | None = None) -> Config:
    """`source` and `hid` win over the file. Raises InvalidInputError, with file and line."""
    config = Config()
    if path is not None:
        document = read_document(path)
        document.refuse_newer(VERSION)
        config = document.validate(Config)
    source = source or config.source or config.capture.source
    return config.model_copy(
        update={
            "source": None,
            "capture": config.capture.model_copy(update={"source": source}),
            "hid": config.hid.model_copy(update={"port": hid or config.hid.port}),
        }
    )
