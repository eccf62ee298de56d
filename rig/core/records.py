"""Small JSON files of the rig's own state, each with a format version."""

import json
from pathlib import Path
from typing import Any

from rig.core.errors import InvalidInputError
from rig.core.files import write_atomically


class NewerFormatError(InvalidInputError):
    """The file is from a later release. It must be left as it is."""


def read_record(path: Path, version: int) -> dict[str, Any] | None:
    """None if there is no such file. Raises InvalidInputError if it cannot be understood."""
    try:
        record = json.loads(path.read_bytes())
        found = int(record["version"])
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError) as error:
        raise InvalidInputError(f"{path} is damaged.") from error
    if found > version:
        raise NewerFormatError(
            f"{path} has format {found}, but this rig reads up to {version}. Upgrade the rig."
        )
    return dict(record)


def write_record(path: Path, version: int, **fields: Any) -> None:
    write_atomically(path, json.dumps({"version": version, **fields}) + "\n")
