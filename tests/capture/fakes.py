"""Pictures, and stand-ins for capture hardware that have its known faults."""

import queue
import time

import cv2
import numpy as np

from rig.capture.source import Device, DeviceError
from rig.core import jpeg
from rig.core.frames import JpegFrame

SIZE = 320, 180


def picture(number=0, size=SIZE):
    """Busy, with `number` (0 to 24) in the grey of its top left corner."""
    blocks = np.random.default_rng(0).integers(0, 255, (9, 16, 3), np.uint8)
    image = cv2.resize(blocks, size, interpolation=cv2.INTER_NEAREST)
    image[:32, :32] = number * 10
    return image


def number_of(frame):
    return round(frame.image()[8:24, 8:24].mean() / 10)


def colour_bars(level=191, size=(1280, 720)):
    """White, yellow, cyan, green, magenta, red, blue, black."""
    bars = [[(n >> bit & 1) * level for bit in (0, 2, 1)] for n in range(7, -1, -1)]
    return cv2.resize(np.array([bars], np.uint8), size, interpolation=cv2.INTER_NEAREST)


class HandFedDevice(Device):
    """`feed` returns once the source has dealt with a frame, so tests need no waiting."""

    name, format, reopening_may_help = "the card", "MJPG", True

    def __init__(self, clock):
        self.clock = clock
        self.opened = self.retrieved = 0
        self.plugged = True
        self.frame_bytes = 1000
        self._inbox = queue.Queue()
        self._data = None

    def open(self):
        if not self.plugged:
            raise DeviceError("The card is missing.", "Plug it in.")
        self.opened += 1
        return self

    def feed(self, data, after_s=1 / 30):
        self.clock.sleep(after_s)
        self._inbox.put(jpeg.encode(data) if isinstance(data, np.ndarray) else data)
        self._inbox.join()

    def grab(self):
        self.close()
        while self.plugged:
            try:
                self._data = self._inbox.get(timeout=0.01)
            except queue.Empty:
                continue
            return 0.0
        raise DeviceError("The card is gone.", "Plug it in.")

    def retrieve(self, time):
        self.retrieved += 1
        return JpegFrame(time, self._data), self.frame_bytes

    def close(self):
        if self._data is not None:
            self._data = None
            self._inbox.task_done()


class Dongle:
    """A UVC card behind `cv2.VideoCapture`. It replaces settings that it lacks without a word."""

    def __init__(self, formats=("YUYV", "MJPG"), size=SIZE):
        self.formats, self.size = formats, size
        self.plugged = True
        self.age_s = 0.03
        self.opened = self.released = 0
        self.reshape = lambda data: data

    def __call__(self, path, backend):
        assert backend == cv2.CAP_V4L2
        self.opened += 1
        self.alive = self.plugged
        self.fourcc = self.formats[0]
        self.properties = {cv2.CAP_PROP_CONVERT_RGB: 1}
        return self

    def isOpened(self):  # noqa: N802
        return True

    def set(self, key, value):
        if key == cv2.CAP_PROP_FOURCC and value.to_bytes(4, "little").decode() in self.formats:
            self.fourcc = value.to_bytes(4, "little").decode()
        self.properties[key] = value
        return True

    def get(self, key):
        return {
            cv2.CAP_PROP_FOURCC: float(int.from_bytes(self.fourcc.encode(), "little")),
            cv2.CAP_PROP_FRAME_WIDTH: float(self.size[0]),
            cv2.CAP_PROP_FRAME_HEIGHT: float(self.size[1]),
            cv2.CAP_PROP_POS_MSEC: (time.monotonic() - self.age_s) * 1000,
        }[key]

    def grab(self):
        time.sleep(0.005)
        self.alive &= self.plugged
        return self.alive

    def retrieve(self):
        image = picture(7, self.size)
        image[-40:] = (40, 40, 220)
        if self.properties[cv2.CAP_PROP_CONVERT_RGB]:
            return True, image
        if self.fourcc == "MJPG":
            return True, np.frombuffer(jpeg.encode(image) + bytes(9), np.uint8)[None]
        code = cv2.COLOR_BGR2YUV_YUYV if self.fourcc == "YUYV" else cv2.COLOR_BGR2YUV_UYVY
        return True, self.reshape(cv2.cvtColor(image, code))

    def release(self):
        self.released += 1


def is_red_below(frame):
    return np.allclose(frame.image()[-20:].mean(axis=(0, 1)), (40, 40, 220), atol=4)
