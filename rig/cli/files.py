"""Files that a command is asked to write."""

import os
from pathlib import Path

from rig.core.errors import InvalidInputError


def require_writable(path: Path | None) -> None:
    """Checked before a job, so that an hour's work does not end at a mistyped folder."""
    if path is None:
        return
    if path.is_dir():
        raise InvalidInputError(f"{path} is a folder: name a file.")
    if not path.parent.is_dir():
        raise InvalidInputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if not os.access(path.parent, os.W_OK):
        raise InvalidInputError(f"Cannot write {path}: permission denied.")
