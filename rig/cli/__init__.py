"""The command line: a thin front that composes service, web and simulator."""
