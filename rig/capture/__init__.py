"""Timestamped frames from any source, and signal health."""
