"""Builds a rig from its configuration and runs one job at a time."""
