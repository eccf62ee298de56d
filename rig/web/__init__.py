"""The web console: a thin front on the service."""
