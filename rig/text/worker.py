"""The OCR process: answers requests on a socket until it is idle or its parent has gone."""

import os
import signal
import sys
import threading
import time
from multiprocessing.connection import Connection
from typing import Any

from rig.core.errors import RigError
from rig.text.ocr import RapidReader
from rig.text.settings import TextSettings

_PARENT_POLL_S = 0.5


def serve(connection: Connection, settings: TextSettings) -> None:
    reader = RapidReader(settings)
    while connection.poll(settings.idle_exit_s):
        connection.send(_answer(reader, *connection.recv()))


def _answer(reader: RapidReader, request: str, pictures: Any) -> Any:
    """The elements found, or a string that says what went wrong."""
    try:
        if request == "read":
            return reader.read(pictures)
        return [reader.read_strip(strip) for strip in pictures]
    except RigError as error:
        return str(error)
    except Exception as error:  # The parent must hear of it, whatever it is.
        return f"OCR failed: {type(error).__name__}: {error}"


def _die_with(parent: int) -> None:
    # PR_SET_PDEATHSIG would fire when the thread that started us ends, and job threads do end.
    while os.getppid() == parent:
        time.sleep(_PARENT_POLL_S)
    os._exit(0)


def main(descriptor: str, parent: str, settings: str) -> None:
    # The parent decides what a signal means: it may need to read the screen to halt the game.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with, args=(int(parent),), daemon=True).start()
    try:
        serve(Connection(int(descriptor)), TextSettings.model_validate_json(settings))
    except (EOFError, OSError):
        return


if __name__ == "__main__":
    main(*sys.argv[1:])
