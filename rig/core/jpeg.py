"""JPEG checks, and decoding that stops below the rows of interest."""

from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.core.errors import BadFrameError
from rig.core.geometry import Size

_START, _END = b"\xff\xd8", b"\xff\xd9"
_BASELINE, _PROGRESSIVE = (0xC0, 0xC1), 0xC2
_BLOCK_ROWS = 16


class Header(NamedTuple):
    size: Size
    height_offset: int | None
    """Where the height is stored; None if the picture cannot be cut short (progressive)."""
    end_offset: int


def read_header(data: bytes) -> Header:
    """Check that `data` is a whole JPEG, without decoding it. Cards may pad it with zeros."""
    end = data.rfind(_END)
    if not data.startswith(_START) or end < 0 or data[end + 2 :].strip(b"\0\r\n"):
        raise BadFrameError(f"{len(data)} bytes are not a whole JPEG.")
    at = 2
    while at + 9 <= end and data[at] == 0xFF:
        marker = data[at + 1]
        if marker in (*_BASELINE, _PROGRESSIVE):
            height, width = (int.from_bytes(data[n : n + 2]) for n in (at + 5, at + 7))
            if width and height:
                return Header((width, height), at + 5 if marker in _BASELINE else None, end)
            break
        at += 1 if marker == 0xFF else 2 + int.from_bytes(data[at + 2 : at + 4])
    raise BadFrameError("The JPEG does not state its size.")


def decode_top(data: bytes, header: Header, *, rows: int, half: bool) -> NDArray[np.uint8]:
    """Decode at least the first `rows` rows, by telling the decoder that the picture ends there."""
    # Two rows more than asked, because chroma is interpolated from the row below.
    height = -(-(rows + 2) // _BLOCK_ROWS) * _BLOCK_ROWS
    buffer: bytes | bytearray = data
    if header.height_offset is not None and height + _BLOCK_ROWS < header.size[1]:
        # Without its end marker, libjpeg does not warn about the bytes that are left over.
        buffer = bytearray(memoryview(data)[: header.end_offset])
        buffer[header.height_offset : header.height_offset + 2] = height.to_bytes(2)
    flags = cv2.IMREAD_REDUCED_COLOR_2 if half else cv2.IMREAD_COLOR
    try:
        pixels = cv2.imdecode(
            np.frombuffer(buffer, np.uint8), flags | cv2.IMREAD_IGNORE_ORIENTATION
        )
    except cv2.error:
        pixels = None
    if pixels is None:
        raise BadFrameError("The JPEG does not decode.")
    return cast(NDArray[np.uint8], pixels)


def encode(image: NDArray[np.uint8], quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
