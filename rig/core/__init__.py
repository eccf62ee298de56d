"""Frames, clock, events, errors and the small protocols that every package shares."""
