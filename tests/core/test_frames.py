import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.core import jpeg
from rig.core.errors import BadFrameError
from rig.core.frames import JpegFrame, PackedYuvFrame
from rig.core.geometry import Box

PIXELS = cv2.resize(np.random.default_rng(0).integers(0, 255, (40, 40, 3), np.uint8), (160, 200))
DATA = jpeg.encode(PIXELS)
WHOLE = cv2.imdecode(np.frombuffer(DATA, np.uint8), cv2.IMREAD_COLOR)
boxes = st.builds(
    Box, *(st.integers(low, high) for low, high in ((0, 79), (0, 99), (1, 80), (1, 100)))
)


@given(boxes)
def test_stopping_below_a_box_gives_the_same_pixels(box):
    assert np.array_equal(JpegFrame(0, DATA).crop(box), WHOLE[box.slices])


def test_stopping_early_is_silent_and_takes_padding_and_progressive_files(capfd):
    progressive = cv2.imencode(".jpg", PIXELS, [cv2.IMWRITE_JPEG_PROGRESSIVE, 1])[1].tobytes()
    for data in (DATA + bytes(100), progressive):
        assert JpegFrame(0, data).crop(Box(10, 10, 40, 20), half=True).shape == (10, 20, 3)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("data", [b"", DATA[: len(DATA) // 2], DATA[2:], b"\xff\xd8\xff\xd9"])
def test_what_is_not_a_whole_jpeg_is_refused(data):
    with pytest.raises(BadFrameError):
        JpegFrame(0, data)


def test_missing_data_above_the_box_is_an_error_not_grey():
    with pytest.raises(BadFrameError):
        JpegFrame(0, DATA[:1500] + b"\xff\xd9").crop(Box(0, 100, 40, 20))


@given(boxes)
def test_a_yuyv_crop_equals_the_whole_frames(box):
    data = np.ascontiguousarray(PIXELS[..., :2])
    frame = PackedYuvFrame(0, data.reshape(1, -1), (160, 200), "YUYV")
    assert np.array_equal(frame.crop(box), cv2.cvtColor(data, cv2.COLOR_YUV2BGR_YUYV)[box.slices])
