"""Tells systemd that the service is ready, alive or stopping. Does nothing outside systemd."""

import os
import socket
import time
from contextlib import suppress


class Notifier:
    def __init__(self) -> None:
        # Taken out of the environment, so that child processes do not speak for the service.
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        limit_us = os.environ.pop("WATCHDOG_USEC", "")
        self._interval_s = min(int(limit_us) / 4e6, 5.0) if limit_us.isdigit() else None
        self._next_beat = 0.0

    def send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.sendto(message.encode(), socket.MSG_DONTWAIT, self._address)

    def beat(self) -> None:
        """Only for the control thread, whose progress this vouches for. Cheap to call often."""
        if self._interval_s is not None and (now := time.monotonic()) >= self._next_beat:
            self._next_beat = now + self._interval_s
            self.send("WATCHDOG=1")
