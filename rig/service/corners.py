"""A camera's screen corners as set in the console. They win over the configuration's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from rig.capture.settings import CaptureSettings, Corners
from rig.core.errors import InvalidInputError
from rig.core.records import read_record, write_record

_VERSION = 1


@dataclass(frozen=True)
class CornerStore:
    path: Path

    def load(self) -> Corners | None:
        record = read_record(self.path, _VERSION)
        return None if record is None else _checked(record.get("corners"), str(self.path))

    def save(self, corners: Sequence[Sequence[float]] | None) -> None:
        """Fractions of the frame, clockwise from the screen's top left. None forgets them."""
        if corners is None:
            self.path.unlink(missing_ok=True)
        else:
            read_record(self.path, _VERSION)  # Refuses a file from a later release.
            write_record(self.path, _VERSION, corners=_checked(corners, "The screen's corners"))


def _checked(corners: object, name: str) -> Corners:
    try:
        checked = CaptureSettings.model_validate({"corners": corners}).corners
    except ValidationError as error:
        raise InvalidInputError(f"{name}: {error.errors()[-1]['msg']}.") from error
    if not isinstance(checked, tuple):
        raise InvalidInputError(f"{name}: expected four points.")
    return checked
