"""Copies the Pico firmware to a board's CIRCUITPY drive."""

import itertools
import logging
import os
import re
from pathlib import Path

from firmware_host.port import DEFAULT_BAUD

# boot.py hides the drive, so it comes last: a copy that fails halfway can be made again.
_FILES = "rig_bridge.py", "rig_usb.py", "rig_config.py", "code.py", "boot.py"
_OTHERS_PROGRAMS = "code.txt", "code.py", "boot.py"
_OUR_MARK = b"rig bridge"
_BAUDS = range(1200, 1_000_001)
_OLDEST_CIRCUITPYTHON = 8

log = logging.getLogger(__name__)


def install_firmware(path: str | os.PathLike[str], baud: int = DEFAULT_BAUD) -> list[Path]:
    """Return the files written. A program that was on the board is kept, as `NAME.bak`.

    Raises ValueError if the place or the baud rate will not do, and OSError if writing fails.
    """
    drive = Path(path)
    if baud not in _BAUDS:
        raise ValueError(f"The baud rate must be {_BAUDS[0]} to {_BAUDS[-1]}, not {baud}.")
    _check_board(drive)
    for name in _OTHERS_PROGRAMS:
        _keep_if_foreign(drive / name)
    for name in _FILES:
        text = (Path(__file__).parent / "pico" / name).read_text(encoding="utf-8")
        with (drive / name).open("w", encoding="utf-8") as file:
            file.write(re.sub(r"(?m)^BAUD = \d+$", f"BAUD = {baud}", text))
            file.flush()
            os.fsync(file.fileno())
    return [drive / name for name in _FILES]


def _check_board(drive: Path) -> None:
    if not drive.is_dir():
        raise ValueError(
            f"{drive} is not a folder. Give the place where the CIRCUITPY drive is mounted. A "
            "board that already has this firmware shows its drive with GP15 joined to ground."
        )
    if (drive / "INFO_UF2.TXT").exists():
        raise ValueError(
            f"{drive} is the Pico's bootloader. Copy CircuitPython's .uf2 file there first, and "
            "then install to the CIRCUITPY drive that appears."
        )
    banner = drive / "boot_out.txt"
    if not banner.is_file():
        log.warning("%s has no boot_out.txt, so it may not be a CIRCUITPY drive.", drive)
        return
    version = re.search(rb"CircuitPython (\d+)\.", banner.read_bytes())
    if version and int(version[1]) < _OLDEST_CIRCUITPYTHON:
        raise ValueError(
            f"The board has CircuitPython {int(version[1])}, and the firmware needs "
            f"{_OLDEST_CIRCUITPYTHON} or later."
        )


def _keep_if_foreign(file: Path) -> None:
    if file.is_file() and _OUR_MARK not in file.read_bytes():
        names = (file.with_name(f"{file.name}.bak{n or ''}") for n in itertools.count())
        kept = file.rename(next(name for name in names if not name.exists()))
        log.warning("Kept the board's %s as %s.", file.name, kept.name)
