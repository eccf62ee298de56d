"""Catches JPEGs that lost data but kept their end marker. They decode, with a grey bottom."""

from rig.core.errors import BadFrameError
from rig.core.frames import Frame, JpegFrame

_SUSPECT_SHARE = 0.9
_GREY = 128
_LONGEST_RUN = 3


class GreyBottomCheck:
    """Only a frame much shorter than the last good one is decoded, so most cost nothing."""

    def __init__(self) -> None:
        self._good_bytes = self._run = 0

    def check(self, frame: Frame) -> None:
        """Raises BadFrameError. A picture that stays grey there is taken to be meant."""
        if not isinstance(frame, JpegFrame):
            return
        size = len(frame.jpeg())
        suspect = size < _SUSPECT_SHARE * self._good_bytes and self._run < _LONGEST_RUN
        if suspect and (frame.preview()[-2:, -8:] == _GREY).all():
            self._run += 1
            raise BadFrameError("The JPEG's lower part is missing.")
        self._good_bytes, self._run = size, 0
