"""Timestamped frames from any source, and signal health."""

from rig.capture.discovery import find_sources
from rig.capture.opening import open_source
from rig.capture.source import Source

__all__ = ["Source", "find_sources", "open_source"]
