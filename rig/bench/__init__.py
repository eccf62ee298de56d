"""Benchmarks, fault campaigns and the soak: the rig measured against the simulator."""
