"""A simulated game PC that meets the rig only as pixels and serial bytes."""
