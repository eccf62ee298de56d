"""The writer's lock. The kernel drops it with the process, so it also tells readers who is live."""

import fcntl
import os
import time
from pathlib import Path

from rig.core.errors import JobError
from rig.core.outcome import Outcome

_NAME = "history.lock"
_PATIENCE_S = 1.0


def take(folder: Path) -> int:
    """Closing the descriptor lets go."""
    descriptor = os.open(folder / _NAME, os.O_RDONLY | os.O_CREAT, 0o664)
    deadline = time.monotonic() + _PATIENCE_S  # A reader holds it for an instant.
    while not _try(descriptor, fcntl.LOCK_EX):
        if time.monotonic() > deadline:
            os.close(descriptor)
            raise JobError(Outcome.BUSY, f"Another rig process is writing the history in {folder}.")
        time.sleep(0.01)
    return descriptor


def is_held(folder: Path) -> bool:
    try:
        with (folder / _NAME).open("rb") as file:
            return not _try(file.fileno(), fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _try(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
