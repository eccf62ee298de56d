import numpy as np

from rig.core.events import BAR_FRAME, Event
from rig.core.frames import ArrayFrame


def noise(seed, width=110, height=45):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


def bar(time, image):
    return Event(BAR_FRAME, time + 0.004, {}, ArrayFrame(time, image))


def shot(kind, time, **data):
    return Event(kind, time, data, ArrayFrame(time - 0.01, noise(round(time), 320, 180)))


def record(recorder, kind, events=(), params=None, **result):
    recording = recorder.begin(kind, params)
    for event in events:
        recording.emit(event)
    assert recording.finish({"outcome": "DONE", **result})
    return recording.id
