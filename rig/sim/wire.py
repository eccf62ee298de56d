"""A serial cable to a simulated bridge, with everything that can go wrong on one."""

import errno
import random
from collections.abc import Callable
from typing import Literal

from rig.core.clock import VirtualClock
from rig.sim.bridge import Ch9329, UsbHost
from rig.sim.pico import Pico

BridgeKind = Literal["ch9329", "pico"]

_BITS_PER_BYTE = 10


class SerialWire:
    """Bytes take their time at the baud rate, and arrive in order. Faults can change at any time.

    `loss` and `noise` are each frame's chance, in each direction, of vanishing or of having a bit
    flipped. `drop` picks frames to lose, in either direction. `reply_delay_s` holds replies back.
    `on_write` sees each frame as the host writes it.
    """

    def __init__(
        self,
        clock: VirtualClock,
        pc: UsbHost,
        baud: int = 9600,
        loss: float = 0.0,
        noise: float = 0.0,
        seed: int = 0,
        bridge: BridgeKind = "ch9329",
    ) -> None:
        self.clock = clock
        self.baud = baud
        self.loss = loss
        self.noise = noise
        self.reply_delay_s = 0.0
        self.drop: Callable[[bytes], bool] = lambda frame: False
        self.on_write: Callable[[bytes], object] = lambda frame: None
        self.bridge: Ch9329 | Pico = (Pico if bridge == "pico" else Ch9329)(clock, pc, self._reply)
        self.plugged = True
        self._random = random.Random(seed)
        self._port: WirePort | None = None
        self._free_at = {"out": 0.0, "back": 0.0}

    def open(self) -> "WirePort":
        """The host's end. Opening it again, or unplugging, kills the port opened before."""
        if not self.plugged:
            raise OSError(errno.ENOENT, "the simulated cable is unplugged")
        self._hang_up()
        self._port = WirePort(self)
        return self._port

    def unplug(self) -> None:
        """Pull the rig's end. The bridge stays on the PC, holding whatever it held."""
        self.plugged = False
        self._hang_up()

    def plug(self) -> None:
        self.plugged = True

    def send(self, frame: bytes) -> None:
        self.on_write(frame)
        self._carry(frame, "out", 0.0, self.bridge.receive)

    def _reply(self, frame: bytes) -> None:
        self._carry(frame, "back", self.reply_delay_s, self._deliver_reply)

    def _deliver_reply(self, frame: bytes) -> None:
        if self._port is not None:
            self._port.received += frame

    def _carry(self, frame: bytes, way: str, delay_s: float, to: Callable[[bytes], None]) -> None:
        start = max(self.clock.now() + delay_s, self._free_at[way])
        end = self._free_at[way] = start + len(frame) * _BITS_PER_BYTE / self.baud
        if self.drop(frame) or self._random.random() < self.loss:
            return
        damaged = bytearray(frame)
        if self._random.random() < self.noise:
            damaged[self._random.randrange(len(frame))] ^= 1 << self._random.randrange(8)
        self.clock.call_at(end, lambda: to(bytes(damaged)) if self.plugged else None)

    def _hang_up(self) -> None:
        if self._port is not None:
            self._port.close()
        self._port = None


class WirePort:
    """The port that `Hid` is given. Waiting on it advances the clock."""

    name = "the simulated wire"

    def __init__(self, wire: SerialWire) -> None:
        self.baud = wire.baud
        self.received = b""
        self._wire = wire
        self._closed = False

    def write(self, data: bytes) -> None:
        self._check()
        self._wire.send(data)

    def read(self, timeout_s: float) -> bytes:
        self._wire.clock.wait_for(lambda: self.received or self._closed, timeout_s)
        self._check()
        data, self.received = self.received, b""
        return data

    def close(self) -> None:
        self._closed = True

    def _check(self) -> None:
        if self._closed:
            raise OSError(errno.EIO, "Input/output error")
