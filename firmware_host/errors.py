"""What goes wrong between the rig and the PC."""


class LinkError(ConnectionError):
    """The bridge did not confirm a report. The PC may or may not have received it."""


class UnconfirmedMotionError(LinkError):
    """The link works, but a step of the pointer or wheel may be lost, and cannot be resent."""
