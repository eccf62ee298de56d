"""A host, a wire and a PC on one virtual clock."""

from firmware_host import Hid, PointerOptions
from rig.core.clock import VirtualClock
from rig.sim.pc import SimPC
from rig.sim.wire import SerialWire

INFO, KEYBOARD, ABSOLUTE, RELATIVE = 1, 2, 4, 5


class NoGame:
    def handle(self, event):
        pass


class Bench:
    """Connected, and with an empty record of what was `written`, unless `connect` is false."""

    def __init__(self, *, pointer=None, desktop_width=1.0, connect=True, **wire):
        self.clock = VirtualClock()
        self.pc = SimPC(self.clock, NoGame(), desktop_width=desktop_width)
        self.wire = SerialWire(self.clock, self.pc, **wire)
        self.hid = Hid(self.wire.open, self.clock, pointer=PointerOptions(**pointer or {}))
        if connect:
            self.hid.connect()
        self.written = []
        self.wire.on_write = lambda frame: self.written.append((self.clock.now(), frame))

    def events(self):
        return [(event.kind, event.code) for event in self.pc.log if event.kind != "move"]

    def frames(self, command):
        return [frame for _, frame in self.written if frame[3] == command]

    def drop_first(self, count, wanted):
        """Lose the next `count` frames that `wanted` picks."""
        left = [count]

        def drop(frame):
            left[0] -= bool(wanted(frame))
            return wanted(frame) and left[0] >= 0

        self.wire.drop = drop

    def idle(self, seconds):
        """What a control loop does between jobs."""
        end = self.clock.now() + seconds
        while self.clock.now() < end:
            try:
                self.hid.keep_alive()
            except ConnectionError:
                assert not self.hid.connected
            self.clock.sleep(0.02)


def is_reply(frame):
    return frame[3] >= 0x80


def is_key_release(frame):
    return frame[3] == KEYBOARD and not any(frame[5:13])
