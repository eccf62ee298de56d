"""Settings of the rig bridge. `rig firmware install` fills in the baud rate."""

BAUD = 9600
