"""Waiting for a slow parser without going deaf."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")

WhileWaiting = Callable[[], object]
"""Called every 50 ms of a read, on the reading thread. Whatever it raises abandons the read."""

_POLL_S = 0.05


def call_in_time(call: Callable[[], T], timeout_s: float, while_waiting: WhileWaiting) -> T:
    """Raises TimeoutError, leaving `call` on its thread for the caller to cut short."""
    result: Future[T] = Future()

    def work() -> None:
        try:
            result.set_result(call())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=work, name="text", daemon=True).start()
    deadline = time.monotonic() + timeout_s
    while not wait([result], _POLL_S).done:
        while_waiting()
        if time.monotonic() > deadline:
            raise TimeoutError(f"no answer within {timeout_s:g} s")
    return result.result()
