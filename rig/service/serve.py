"""The service as a whole: the control thread with its panel, socket and log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from rig.core.events import Event
from rig.service import front_panel, server
from rig.service.rig import Rig
from rig.service.service import Service

log = logging.getLogger(__name__)

_LOGGED = {
    "job_started": logging.INFO,
    "job_finished": logging.INFO,
    "network": logging.INFO,
    "repetition": logging.INFO,
    "reroute": logging.INFO,
    "recovery": logging.INFO,
    "warning": logging.WARNING,
}


@contextmanager
def serving(rig: Rig) -> Iterator[Service]:
    """On leaving, a job in progress is cancelled, and its caller still gets the result."""
    service = Service(rig)
    with (
        rig.events.listening(_log_event),
        front_panel.attached(service),
        server.listening(service),
        service.running(),
    ):
        yield service


def _log_event(event: Event) -> None:
    if event.kind in _LOGGED:
        level = logging.ERROR if event.data.get("alarm") else _LOGGED[event.kind]
        words = (event.data.get(key) for key in ("kind", "outcome", "message"))
        log.log(level, ": ".join(str(word) for word in words if word))
