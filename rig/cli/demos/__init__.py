"""What `rig demo` shows. Each keeps its state in a temporary folder."""
