"""A simulated bridge on a pseudo-terminal, in real time, for a rig in any process."""

import os
import select
import threading
import time
import tty
from contextlib import suppress
from pathlib import Path
from typing import Self

from rig.core.clock import VirtualClock
from rig.sim.bridge import UsbHost
from rig.sim.wire import BridgeKind, SerialWire

_BUSY_TICK_S, _IDLE_TICK_S = 0.001, 0.05
_BUSY_FOR_S = 0.05


class BridgeTerminal:
    """Serves from the moment it is made. The PC's methods are called on the terminal's thread.

    `path` is a symlink that, like a by-id name, vanishes when unplugged and then comes back for a
    new device. Set faults on `wire`.
    """

    def __init__(
        self,
        pc: UsbHost,
        path: Path,
        *,
        baud: int = 9600,
        loss: float = 0.0,
        noise: float = 0.0,
        seed: int = 0,
        bridge: BridgeKind = "ch9329",
    ) -> None:
        self.path = path
        self._clock = VirtualClock(time.monotonic())
        self.wire = SerialWire(self._clock, pc, baud, loss, noise, seed, bridge)
        self._port = self.wire.open()
        self._lock = threading.Lock()
        self._ends: tuple[int, int] | None = None
        self._closing = threading.Event()
        self.plug()
        self._thread = threading.Thread(target=self._serve, name="sim-bridge", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def plug(self) -> None:
        with self._lock:
            if self._ends is None:
                # The slave end stays open too, or the master would fail whenever the rig let go.
                master, slave = self._ends = os.openpty()
                tty.setraw(slave)
                os.set_blocking(master, False)
                self.path.unlink(missing_ok=True)
                self.path.symlink_to(os.ttyname(slave))

    def unplug(self) -> None:
        with self._lock:
            ends, self._ends = self._ends, None
            self.path.unlink(missing_ok=True)
            for end in ends or ():
                os.close(end)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self.unplug()

    def _serve(self) -> None:
        busy_until = 0.0
        while not self._closing.is_set():
            tick_s = _BUSY_TICK_S if time.monotonic() < busy_until else _IDLE_TICK_S
            with suppress(OSError):  # Unplugged just now.
                select.select((self._ends or ())[:1], [], [], tick_s)
            # The PC is called outside the lock, as it may have one of its own.
            self._clock.sleep(time.monotonic() - self._clock.now())
            if written := self._exchange(self._port.read(0.0)):
                self._port.write(written)
                busy_until = time.monotonic() + _BUSY_FOR_S + self.wire.reply_delay_s

    def _exchange(self, replies: bytes) -> bytes:
        with self._lock, suppress(BlockingIOError):
            if self._ends is not None:
                if replies:
                    os.write(self._ends[0], replies)
                return os.read(self._ends[0], 4096)
        return b""
