"""The one balance of attempts.

It lives in a small file of its own that is overwritten in place, which needs no free space. For the
length of a Count or Spend the file says that there is no balance, so a crash voids it by itself.
"""

import json
import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rig.core.errors import InvalidInputError, JobError
from rig.core.outcome import Outcome

_NAME, _VERSION = "balance.json", 1
_FILE_BYTES = 512
"""One sector, which a disk writes whole or not at all."""
_REASON_LETTERS = 60 * 3

_log = logging.getLogger(__name__)


class _State(NamedTuple):
    attempts: int | None
    reason: str = ""


_NEVER = _State(None, "Nothing has been counted yet.")
_IN_USE = _State(None, "A Count or Spend is running.")
_INTERRUPTED = _State(None, "The last Count or Spend was interrupted, so the balance is void.")
_DAMAGED = _State(None, "The stored balance is unreadable, so it is void.")


def read_balance(folder: Path) -> int | None:
    """The attempts left, for a process that does not own the state folder."""
    return _load(folder / _NAME).attempts


class Balance:
    def __init__(self, folder: Path) -> None:
        self._path = folder / _NAME
        self._state = _load(self._path)
        self._before = _NEVER
        if self._state == _NEVER:
            self._store(_NEVER)  # Claims the sector while there is room.

    @property
    def attempts(self) -> int | None:
        """None if there is no balance, and `reason` says why; 0 once it is spent."""
        return self._state.attempts

    @property
    def reason(self) -> str:
        return self._state.reason

    def begin(self) -> None:
        """Call before a Count or Spend can click, and settle afterwards."""
        if not self._store(_INTERRUPTED) and _load(self._path).attempts:
            raise JobError(
                Outcome.ERROR,
                f"Cannot write or remove {self._path}, so spent attempts would be offered again. "
                "Is the disk read-only?",
            )
        self._before = _INTERRUPTED if self._state == _IN_USE else self._state
        self._state = _IN_USE

    def settle_count(self, outcome: Outcome, fail_count: int) -> None:
        if outcome == Outcome.CONNECTION_ERROR:
            self._settle(_State(fail_count))
        else:
            self.void(f"The last Count ended in {outcome}, so the balance is void.")

    def settle_spend(self, outcome: Outcome, attempt_count: int, *, clicked: bool) -> None:
        """A Spend that ends at the connection dialog may or may not have made its last attempt."""
        if clicked and outcome not in (Outcome.SUCCESS, Outcome.MAX_ATTEMPTS_REACHED):
            self.void(f"The last Spend ended in {outcome}, so the balance is void.")
        elif self._before.attempts is None:
            self._settle(self._before)
        else:
            self._settle(_State(max(0, self._before.attempts - attempt_count)))

    def void(self, reason: str) -> None:
        self._settle(_State(None, reason))

    def _settle(self, state: _State) -> None:
        self._state, self._before = state, _NEVER
        if not self._store(state):
            _log.warning("Cannot write %s: the balance will not outlast a restart.", self._path)

    def _store(self, state: _State) -> bool:
        """A file that cannot be written is removed: no balance is safer than an old one."""
        reason = state.reason.encode("ascii", "replace").decode()[:_REASON_LETTERS]
        record = {
            "version": _VERSION,
            "attempts": state.attempts,
            "reason": " ".join(reason.split()),
        }
        try:
            _overwrite(self._path, json.dumps(record).encode().ljust(_FILE_BYTES))
        except OSError:
            with suppress(OSError):
                self._path.unlink()
                _sync_folder(self._path.parent)
            return False
        return True


def _overwrite(path: Path, data: bytes) -> None:
    is_new = not path.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o664), "wb") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
    if is_new:
        _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _load(path: Path) -> _State:
    try:
        record = json.loads(path.read_bytes())
        version, attempts, reason = record["version"], record.get("attempts"), record.get("reason")
        is_newer = version > _VERSION
    except FileNotFoundError:
        return _NEVER
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return _DAMAGED
    if is_newer:
        raise InvalidInputError(
            f"{path} has version {version}, but this rig knows only up to {_VERSION}. "
            "Upgrade the rig, or remove the file."
        )
    if attempts is None or (type(attempts) is int and attempts >= 0):
        return _State(attempts, str(reason))
    return _DAMAGED
