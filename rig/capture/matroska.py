"""Recordings: JPEGs with their true times, in a Matroska file that ordinary players open.

Each frame is a cluster of its own, so a file cut off anywhere is good up to the cut.
"""

import re
import struct
from collections.abc import Iterator
from typing import BinaryIO

from rig.core.errors import InvalidInputError
from rig.core.geometry import Size

VERSION = 1

_EBML, _SEGMENT, _INFO, _TRACKS, _CLUSTER = (
    0x1A45DFA3,
    0x18538067,
    0x1549A966,
    0x1654AE6B,
    0x1F43B675,
)
_MUXING_APP, _WRITING_APP, _TIMESTAMP_SCALE, _DURATION, _VOID = (
    0x4D80,
    0x5741,
    0x2AD7B1,
    0x4489,
    0xEC,
)
_TIMESTAMP, _SIMPLE_BLOCK = 0xE7, 0xA3
_UNKNOWN_SIZE = b"\x01" + b"\xff" * 7
_KEYFRAME_OF_TRACK_1 = b"\x81\x00\x00\x80"
_MAX_FRAME_BYTES = 64 * 2**20
# Every size and number is written in eight bytes, so a cluster's head has a fixed layout.
_CLUSTER_HEAD = struct.Struct(">IQ BQQ BQ4s")
_SIZE_MARK = 1 << 56
_SIGNATURE = re.compile(rb"\x4d\x80\x01.{7}rig recording (\d+)", re.DOTALL)


def _element(tag: int, *parts: bytes | int) -> bytes:
    body = b"".join(part.to_bytes(8) if isinstance(part, int) else part for part in parts)
    return tag.to_bytes((tag.bit_length() + 7) // 8) + (_SIZE_MARK | len(body)).to_bytes(8) + body


def header(size: Size, duration_s: float | None = None) -> bytes:
    """As long with a duration as without, so that it can be written again at the end."""
    document = _element(0x4282, b"matroska"), _element(0x4287, 2), _element(0x4285, 2)
    duration = _element(_VOID, bytes(9))
    if duration_s:
        duration = _element(_DURATION, struct.pack(">d", duration_s * 1000))
    info = (
        _element(_TIMESTAMP_SCALE, 1_000_000),
        _element(_MUXING_APP, b"rig recording %d" % VERSION),
        _element(_WRITING_APP, b"rig"),
        duration,
    )
    track = (
        _element(0xD7, 1),  # Number.
        _element(0x73C5, 1),  # Unique number.
        _element(0x83, 1),  # Video.
        _element(0x86, b"V_MJPEG"),
        _element(0xE0, _element(0xB0, size[0]), _element(0xBA, size[1])),
    )
    segment = _element(_INFO, *info) + _element(_TRACKS, _element(0xAE, *track))
    return _element(_EBML, *document) + _SEGMENT.to_bytes(4) + _UNKNOWN_SIZE + segment


def cluster(time_s: float, jpeg: bytes) -> bytes:
    block = _element(_SIMPLE_BLOCK, _KEYFRAME_OF_TRACK_1, jpeg)
    return _element(_CLUSTER, _element(_TIMESTAMP, round(time_s * 1000)), block)


def is_recording(file: BinaryIO) -> bool:
    """Read past the header. Raises InvalidInputError for a recording from a newer rig."""
    head = file.read(len(header((0, 0))))
    signature = _SIGNATURE.search(head) if head.startswith(_EBML.to_bytes(4)) else None
    if signature and int(signature[1]) > VERSION:
        raise InvalidInputError(
            f"{file.name} is a version {int(signature[1])} recording, and this rig reads version "
            f"{VERSION}. Upgrade the rig."
        )
    return signature is not None


def frames(file: BinaryIO) -> Iterator[tuple[float, bytes]]:
    """Each frame's time and JPEG, up to the end or the first damage."""
    while len(head := file.read(_CLUSTER_HEAD.size)) == _CLUSTER_HEAD.size:
        tag, _, _, _, time_ms, _, block_size, _ = _CLUSTER_HEAD.unpack(head)
        size = block_size - _SIZE_MARK - len(_KEYFRAME_OF_TRACK_1)
        if tag != _CLUSTER or not 0 <= size <= _MAX_FRAME_BYTES:
            return
        if len(jpeg := file.read(size)) == size:
            yield time_ms / 1000, jpeg
