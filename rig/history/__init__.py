"""Runs, their timelines and their evidence."""
