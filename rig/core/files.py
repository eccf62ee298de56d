"""Bundled data, and writes that survive a power cut."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Literal


def bundled(folder: Literal["games", "systemd"]) -> Path:
    """A folder that a wheel carries inside `rig`, and a checkout beside it."""
    package = Path(__file__).parent.parent
    installed = package / "data" / folder
    return installed if installed.is_dir() else package.parent / folder


def write_atomically(path: Path, data: bytes | str) -> None:
    """Afterwards the file has all of its old content or all of the new, whatever happens."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            file.write(data.encode() if isinstance(data, str) else data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
