import cv2
import numpy as np
import pytest

from rig.capture.health import blank_reason
from rig.core import jpeg
from rig.core.frames import JpegFrame, PackedYuvFrame
from tests.capture.fakes import colour_bars, picture


def flat(colour, size=(1280, 720)):
    return np.full((size[1], size[0], 3), colour, np.uint8)


def captured(image):
    noisy = image + np.random.default_rng(0).normal(0, 3, image.shape)
    return JpegFrame(0, jpeg.encode(noisy.clip(0, 255).astype(np.uint8), 60)).image()


@pytest.mark.parametrize(
    ("colour", "name"),
    [((0, 0, 0), "black"), ((200, 10, 5), "blue"), ((0, 135, 0), "green"), ((128,) * 3, "flat")],
)
def test_flat_colours_are_named_even_under_a_pointer(colour, name):
    image = flat(colour)
    image[300:319, 500:512] = 255
    assert name in blank_reason(captured(image))


def test_field_report_06_limited_range_black_is_black():
    assert blank_reason(flat(16)) == "a black picture"


def test_an_empty_yuv_buffer_is_no_picture():
    frame = PackedYuvFrame(0, np.zeros(64 * 48 * 2, np.uint8), (64, 48), "YUYV")
    assert blank_reason(frame.image()) == "a green picture"


@pytest.mark.parametrize("level", [191, 255])
@pytest.mark.parametrize("size", [(640, 360), (1920, 1080)])
def test_field_report_05_colour_bars_are_no_picture(level, size):
    bars = colour_bars(level, size)
    assert blank_reason(captured(bars)) == "colour bars"
    bars[size[1] * 2 // 3 :] = picture(size=size)[size[1] * 2 // 3 :]
    assert blank_reason(bars) == "colour bars"


@pytest.mark.parametrize("colour", [(0, 0, 0), (200, 10, 5)])
def test_a_line_of_text_makes_a_picture(colour):
    image = flat(colour)
    cv2.putText(image, "Press any key", (500, 600), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (200,) * 3, 2)
    assert blank_reason(captured(image)) is None


def test_busy_dim_and_striped_pictures_are_pictures():
    stripes = flat((90, 40, 20))
    stripes[:, 400:800] = (20, 160, 240)
    assert [blank_reason(image) for image in (picture(), picture() // 5, stripes)] == [None] * 3


def test_no_real_screenshot_is_blank(screenshots):
    files = [file for file in screenshots.rglob("*") if file.suffix in (".png", ".jpg")]
    assert {blank_reason(cv2.imread(str(file))) for file in files} == {None}
