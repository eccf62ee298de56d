"""Turning what the rig saw while someone drove a game into a graph file."""
