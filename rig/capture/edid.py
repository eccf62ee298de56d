"""The EDID with which the TC358743 tells the PC what it can receive. The chip has none itself."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

_SCREEN_MM = 640, 360
_SRGB_PRIMARIES = bytes.fromhex("ee91a3544c99260f5054")
_VGA_CODE = 1


class Mode(NamedTuple):
    """A CTA-861 timing. Each axis is active, front porch, sync and back porch."""

    code: int
    clock_khz: int
    horizontal: tuple[int, int, int, int]
    vertical: tuple[int, int, int, int]


P1080_60 = Mode(16, 148_500, (1920, 88, 44, 148), (1080, 4, 5, 36))
P1080_50 = Mode(31, 148_500, (1920, 528, 44, 148), (1080, 4, 5, 36))
P1080_30 = Mode(34, 74_250, (1920, 88, 44, 148), (1080, 4, 5, 36))
P720_60 = Mode(4, 74_250, (1280, 110, 40, 220), (720, 5, 5, 20))


def modes_for(height: int, fps: float) -> list[Mode]:
    """Best first. 1080p60 needs four CSI lanes, so it is offered only when asked for."""
    full_hd = [(60, P1080_60), (50, P1080_50), (0, P1080_30)]
    return [*(mode for rate, mode in full_hd if height > 720 and fps >= rate), P720_60]


def build(modes: Sequence[Mode]) -> bytes:
    """An EDID 1.3 base block and a CTA extension: HDMI, RGB, no sound."""
    base = b"".join(
        (
            b"\x00\xff\xff\xff\xff\xff\xff\x00",
            _maker("RIG") + struct.pack("<HI", 1, 0) + bytes((0, 2024 - 1990, 1, 3)),
            bytes((0x80, _SCREEN_MM[0] // 10, _SCREEN_MM[1] // 10, 120, 0x0E)),  # Digital, sRGB.
            _SRGB_PRIMARIES,
            b"\x20\x00\x00" + b"\x01\x01" * 8,  # 640x480, which every display must take.
            _detailed_timing(modes[0]),
            _descriptor(0xFD, bytes((29, 61, 30, 68, 15, 0)) + b"\n"),  # Hz, kHz, 10 MHz limits.
            _descriptor(0xFC, b"rig\n"),
            b"\x00\x00\x00\x10" + bytes(14),
            b"\x01",
        )
    )
    codes = bytes((*(mode.code for mode in modes), _VGA_CODE))
    blocks = b"".join(
        (
            bytes((0x40 | len(codes),)) + codes,
            b"\x65\x03\x0c\x00\x10\x00",  # HDMI, at physical address 1.0.0.0.
            b"\xe2\x00\x4a",  # The RGB range is selectable, and nothing is overscanned.
        )
    )
    return _block(base) + _block(bytes((2, 3, 4 + len(blocks), 0x81)) + blocks)


def _maker(letters: str) -> bytes:
    first, second, third = (ord(letter) - ord("@") for letter in letters)
    return (first << 10 | second << 5 | third).to_bytes(2)


def _detailed_timing(mode: Mode) -> bytes:
    (width, h_front, h_sync, _), (height, v_front, v_sync, _) = mode.horizontal, mode.vertical
    return b"".join(
        (
            struct.pack("<H", mode.clock_khz // 10),
            _twelve_bit_pair(width, sum(mode.horizontal[1:])),
            _twelve_bit_pair(height, sum(mode.vertical[1:])),
            bytes((h_front & 0xFF, h_sync, v_front << 4 | v_sync, h_front >> 8 << 6)),
            _twelve_bit_pair(*_SCREEN_MM),
            b"\x00\x00\x1e",  # No borders; progressive, with positive syncs.
        )
    )


def _twelve_bit_pair(first: int, second: int) -> bytes:
    return bytes((first & 0xFF, second & 0xFF, first >> 8 << 4 | second >> 8))


def _descriptor(tag: int, data: bytes) -> bytes:
    return bytes((0, 0, 0, tag, 0)) + data.ljust(13, b" ")


def _block(data: bytes) -> bytes:
    return data.ljust(127, b"\0") + bytes((-sum(data) % 256,))
