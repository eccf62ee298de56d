"""Runs an installed boot.py and code.py on stand-ins for CircuitPython, and prints what they did.

Arguments: the drive, `jumper` or `open`, and the frames to receive in hex. Runs on MicroPython too.
"""

import json
import sys

drive, jumper, *frames = sys.argv[1:]
did = {"disabled": [], "reports": [], "replies": [], "feeds": 0}
ticks = [(1 << 29) - 500]


class Namespace:
    def __init__(self, **members):
        for name, member in members.items():
            setattr(self, name, member)


class Pin:
    value = False

    def __init__(self, name):
        did["jumper"] = name

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        pass

    def switch_to_input(self, *, pull):
        self.value = pull == "up" and jumper == "open"


class Device:
    def __init__(
        self,
        *,
        report_descriptor,
        usage_page,
        usage,
        report_ids,
        in_report_lengths,
        out_report_lengths,
    ):
        self.id, self.length = report_ids[0], in_report_lengths[0]

    def send_report(self, report):
        if len(report) != self.length:
            raise ValueError("wrong report length")
        did["reports"].append(list(bytes([self.id]) + report))

    def get_last_received_report(self):
        return b"\x02"


class Uart:
    def __init__(self, tx, rx, *, baudrate, timeout, receiver_buffer_size):
        did["uart"] = [tx, rx, baudrate, timeout]
        self.stream = bytes.fromhex("".join(frames))
        self.quiet_polls = 0

    def read(self, count):
        ticks[0] += 3
        data, self.stream = self.stream[:3], self.stream[3:]
        self.quiet_polls += not data
        if self.quiet_polls > 500:
            raise MemoryError
        return data or None

    def write(self, data):
        did["replies"].append(data.hex())


def feed():
    did["feeds"] += 1


def disabler(name):
    return lambda: did["disabled"].append(name)


usb_hid = Namespace(Device=Device, enable=lambda devices: setattr(usb_hid, "devices", devices))
dog = Namespace(feed=feed)
runtime = Namespace(usb_connected=True, autoreload=True)
modules = {
    "board": Namespace(GP0="GP0", GP1="GP1", GP15="GP15"),
    "busio": Namespace(UART=Uart),
    "digitalio": Namespace(DigitalInOut=Pin, Pull=Namespace(UP="up")),
    "microcontroller": Namespace(watchdog=dog, reset=lambda: did.update(reset=True)),
    "storage": Namespace(disable_usb_drive=disabler("drive")),
    "supervisor": Namespace(
        runtime=runtime,
        ticks_ms=lambda: ticks[0] % (1 << 29),
        set_usb_identification=lambda **identity: did.update(identity=identity),
    ),
    "usb_cdc": Namespace(disable=disabler("serial")),
    "usb_hid": usb_hid,
    "usb_midi": Namespace(disable=disabler("midi")),
    "watchdog": Namespace(WatchDogMode=Namespace(RESET="reset")),
}
sys.modules.update(modules)
sys.path.insert(0, drive)
__import__("boot")
__import__("code")
did.update(watchdog=[dog.timeout, dog.mode], autoreload=runtime.autoreload)
print(json.dumps(did))
