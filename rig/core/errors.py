"""The rig's errors. Each message says what was expected, what was seen and what to try."""

from rig.core.outcome import Outcome


class RigError(Exception):
    """The root of every error the rig raises on purpose."""


class InvalidInputError(RigError, ValueError):
    """A bad argument or file (exit status 2)."""


class JobError(RigError):
    """A job cannot go on, for the reason that `outcome` names (exit status 1)."""

    def __init__(self, outcome: Outcome, message: str) -> None:
        super().__init__(message)
        self.outcome = outcome


class BadFrameError(RigError):
    """A frame's bytes do not decode. Capture devices deliver these now and then: skip it."""


class SourceEndedError(JobError):
    """A video file has no more frames. Live sources never raise this."""

    def __init__(self, message: str = "The video ended.") -> None:
        super().__init__(Outcome.VIDEO_ENDED, message)
