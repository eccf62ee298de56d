"""Raid's upgrade screen: detector, monitor, calibration, Count and Spend."""
