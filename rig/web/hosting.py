"""Serves the console from a thread of its own."""

import asyncio
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from urllib.parse import quote

import uvicorn

from rig.core.errors import InvalidInputError
from rig.service.service import Service
from rig.service.settings import WebSettings
from rig.web.addresses import is_loopback
from rig.web.app import create_app
from rig.web.console import Console

_MOST_CONNECTIONS = 100
_CLOSING_S = 2


@contextmanager
def hosting(service: Service, settings: WebSettings) -> Iterator[str]:
    """Yields the address to open. Raises InvalidInputError, or OSError if the port is taken."""
    if settings.token is None and not is_loopback(settings.host):
        raise InvalidInputError(
            f"The console types on the PC, so on {settings.host!r} it needs a token. Set web.token "
            "to 16 or more random characters, or web.host to 127.0.0.1."
        )
    with closing(_listen(settings)) as listener:
        console = Console(service)
        server = uvicorn.Server(_configure(console, settings))
        thread = threading.Thread(
            target=lambda: asyncio.run(server.serve([listener])), name="web", daemon=True
        )
        url = _url(settings, listener.getsockname()[1])
        thread.start()
        try:
            yield url
        finally:
            console.close()
            server.should_exit = True
            thread.join(2 * _CLOSING_S)


def _listen(settings: WebSettings) -> socket.socket:
    """Bound here rather than by uvicorn, which would exit the thread without telling anyone."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server(
            (settings.host, settings.port), family=family, dualstack_ipv6=settings.host == "::"
        )
    except (OSError, ValueError) as error:
        raise OSError(
            f"Cannot listen on {settings.host} port {settings.port}: {error}. "
            "Choose another web.host or web.port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _configure(console: Console, settings: WebSettings) -> uvicorn.Config:
    return uvicorn.Config(
        create_app(console, settings),
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        log_level=logging.WARNING,
        access_log=False,  # It would hold the token.
        proxy_headers=False,
        server_header=False,
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_graceful_shutdown=_CLOSING_S,
    )


def _url(settings: WebSettings, port: int) -> str:
    host = settings.host
    if host in ("", "0.0.0.0", "::"):
        host = f"{socket.gethostname().partition('.')[0]}.local"
    query = f"?token={quote(settings.token, safe='')}" if settings.token else ""
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}"
