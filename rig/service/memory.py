"""Keeps a long-running service small."""

import ctypes

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8
_PICTURE_BYTES = 2 << 20


def return_pictures_promptly() -> None:
    """Left alone, glibc keeps the room of a few decoded frames for every thread that ever had one.

    Call this before starting threads. Other C libraries have no such setting, and no such habit.
    """
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_ARENA_MAX, 1)
        mallopt(_MMAP_THRESHOLD, _PICTURE_BYTES)
        mallopt(_TRIM_THRESHOLD, 2 * _PICTURE_BYTES)
