"""The names by which the console may be reached."""

import ipaddress
import re
import socket

_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)
_LOCAL_DOMAINS = ("", ".local", ".lan", ".home.arpa", ".internal")


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def is_own_host(header: str, listening_on: str) -> bool:
    """Any other name could be a stranger's, pointed at this address to pass for its origin.

    The port is free, so that a tunnel works.
    """
    if not (match := _HOST.fullmatch(header.lower())):
        return False
    name = match["six"] or match["name"]
    if is_loopback(name) or is_loopback(listening_on):
        return is_loopback(name)
    machine = socket.gethostname().lower()
    names = (machine.partition(".")[0] + domain for domain in _LOCAL_DOMAINS)
    return _address(name) is not None or name in (listening_on.lower(), machine, *names)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
