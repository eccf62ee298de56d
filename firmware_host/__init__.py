"""Keyboard and mouse over a serial USB-HID bridge that speaks the CH9329 protocol."""

from firmware_host.errors import LinkError, UnconfirmedMotionError
from firmware_host.hid import Hid
from firmware_host.mouse import PointerMode, PointerOptions
from firmware_host.port import DEFAULT_BAUD, Port, find_ports, open_serial
from firmware_host.protocol import BridgeInfo

__all__ = [
    "DEFAULT_BAUD",
    "BridgeInfo",
    "Hid",
    "LinkError",
    "PointerMode",
    "PointerOptions",
    "Port",
    "UnconfirmedMotionError",
    "find_ports",
    "open_serial",
]
