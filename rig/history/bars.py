"""Bar frames, packed losslessly: a header, the times, then each frame's change from the last."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from rig.core.frames import Image

BarFrame = tuple[float, Image]

SUFFIX = ".bars"
MAX_PACK_BYTES = 64 << 20

_MAGIC, _VERSION = b"BARS", 1
_HEADER = struct.Struct("<4sHIII")
_PACK_BYTES = 2 << 20


def pack(frames: Sequence[BarFrame]) -> Iterator[bytes]:
    """As few packs as will do: each holds frames of one size."""
    for (height, width, _), alike in groupby(frames, key=lambda frame: frame[1].shape):
        same = list(alike)
        per_pack = max(1, _PACK_BYTES // (height * width * 3))
        for start in range(0, len(same), per_pack):
            times, images = zip(*same[start : start + per_pack], strict=True)
            pixels = np.stack(images)
            pixels[1:] -= pixels[:-1].copy()
            body = np.array(times, "<f8").tobytes() + pixels.tobytes()
            yield _HEADER.pack(_MAGIC, _VERSION, len(times), height, width) + zlib.compress(body, 1)


def unpack(data: bytes) -> list[BarFrame]:
    """Raises ValueError for anything but a whole pack."""
    if len(data) < _HEADER.size:
        raise ValueError("it is cut short")
    magic, version, count, height, width = _HEADER.unpack_from(data)
    if (magic, version) != (_MAGIC, _VERSION):
        raise ValueError(f"it is not a pack of bar frames of version {_VERSION}")
    expected = count * (8 + height * width * 3)
    if not (count and height and width) or expected > MAX_PACK_BYTES:
        raise ValueError(f"it claims {count} frames of {width}x{height}")
    inflater = zlib.decompressobj()
    try:
        body = inflater.decompress(data[_HEADER.size :], expected + 1)
    except zlib.error as error:
        raise ValueError(str(error)) from error
    if len(body) != expected or not inflater.eof:
        raise ValueError("it has the wrong length")
    times = np.frombuffer(body, "<f8", count)
    if not np.isfinite(times).all():
        raise ValueError("a frame has no time")
    changes = np.frombuffer(body, np.uint8, offset=8 * count).reshape(count, height, width, 3)
    return list(zip(times.tolist(), np.cumsum(changes, axis=0, dtype=np.uint8), strict=True))
