"""The bytes of the CH9329 serial protocol: `57 AB address command length data sum`."""

import struct
from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple, Self

from firmware_host.keys import FIRST_MODIFIER

HEADER = b"\x57\xab"
ABSOLUTE_RANGE = 4096
MAX_STEP = 127
MAX_KEYS = 6

_OVERHEAD_BYTES = 6
_INFO_BYTES = 8
_REPLY, _ERROR = 0x80, 0x40
_ERRORS = {
    0xE1: "a frame was cut short",
    0xE2: "a frame had a bad header",
    0xE3: "it does not know the command",
    0xE4: "a frame had a bad checksum",
    0xE5: "a frame had a bad parameter",
    0xE6: "the PC did not take the report",
}


class Command(IntEnum):
    INFO = 0x01
    KEYBOARD = 0x02
    ABSOLUTE = 0x04
    RELATIVE = 0x05


class Request(NamedTuple):
    command: Command
    data: bytes = b""

    def encode(self) -> bytes:
        body = HEADER + bytes((0, self.command, len(self.data))) + self.data
        return body + bytes((sum(body) % 256,))

    @property
    def round_trip_bytes(self) -> int:
        reply = _INFO_BYTES if self.command is Command.INFO else 1
        return 2 * _OVERHEAD_BYTES + len(self.data) + reply


class Reply(NamedTuple):
    code: int
    data: bytes

    @property
    def command(self) -> int:
        return self.code & ~(_REPLY | _ERROR)

    @property
    def error(self) -> str | None:
        """What the bridge complains of, or None if the command was carried out."""
        status = self.data[0]
        if not self.code & _ERROR and (status == 0 or self.command == Command.INFO):
            return None
        return f"{_ERRORS.get(status, 'an unknown error')} ({status:02X})"


class BridgeInfo(NamedTuple):
    version: str
    usb_connected: bool
    """Whether the PC has enumerated the bridge."""
    caps_lock: bool

    @classmethod
    def decode(cls, reply: Reply) -> Self:
        version, enumerated, leds = reply.data.ljust(3, b"\0")[:3]
        return cls(f"{max((version >> 4) - 2, 0)}.{version & 15}", enumerated == 1, bool(leds & 2))


INFO = Request(Command.INFO)


def keyboard(usages: Collection[int]) -> Request:
    """The whole state of the keyboard. Raises ValueError if a report cannot hold it."""
    modifiers = sum(1 << usage - FIRST_MODIFIER for usage in set(usages) if usage >= FIRST_MODIFIER)
    plain = bytes(usage for usage in dict.fromkeys(usages) if usage < FIRST_MODIFIER)
    if len(plain) > MAX_KEYS:
        raise ValueError(f"At most {MAX_KEYS} keys and the modifiers can be down at once.")
    return Request(Command.KEYBOARD, bytes((modifiers, 0)) + plain.ljust(MAX_KEYS, b"\0"))


def coordinate(fraction: float) -> int:
    return min(max(int(fraction * ABSOLUTE_RANGE), 0), ABSOLUTE_RANGE - 1)


def absolute(buttons: int, x: int, y: int, wheel: int = 0) -> Request:
    return Request(Command.ABSOLUTE, struct.pack("<BBHHb", 2, buttons, x, y, wheel))


def relative(buttons: int, dx: int = 0, dy: int = 0, wheel: int = 0) -> Request:
    return Request(Command.RELATIVE, struct.pack("<BBbbb", 1, buttons, dx, dy, wheel))


class ReplyParser:
    """Finds replies in a byte stream, however it is cut up, and skips everything else."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[Reply]:
        buffer = self._buffer
        buffer += data
        replies = []
        while len(buffer) >= _OVERHEAD_BYTES:
            size = _OVERHEAD_BYTES + buffer[4]
            # Refusing other lengths keeps a garbled one from swallowing the replies behind it.
            if buffer.startswith(HEADER) and buffer[3] & _REPLY and 0 < buffer[4] <= _INFO_BYTES:
                if len(buffer) < size:
                    break
                if sum(buffer[: size - 1]) % 256 == buffer[size - 1]:
                    replies.append(Reply(buffer[3], bytes(buffer[5 : size - 1])))
                    del buffer[:size]
                    continue
            del buffer[0]
        return replies
