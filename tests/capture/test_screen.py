import cv2
import numpy as np
import pytest
from pydantic import ValidationError

from rig.capture import open_source
from rig.capture.screen import Straightened, find_screen_corners, screen_map
from rig.capture.settings import CaptureSettings
from rig.core.clock import VirtualClock
from rig.core.errors import JobError
from rig.core.frames import size_of
from rig.core.geometry import Box, ScreenMap, homography
from tests.capture.fakes import picture

FRAME = 1280, 720
CORNERS = (0.14, 0.12), (0.88, 0.19), (0.85, 0.86), (0.11, 0.91)


def photograph(screen, wall=120, corners=CORNERS, black=28):
    """A monitor whose black glows a little, in a dark bezel, before a wall."""
    box = Box(0, 0, *size_of(screen))
    matrix = homography(np.subtract(box.corners, 0.5), np.multiply(corners, FRAME) - 0.5)
    image = np.full((FRAME[1], FRAME[0], 3), wall, np.uint8)
    bezel = cv2.perspectiveTransform(np.array([box.grown(35, 35).corners], float), matrix)
    cv2.fillPoly(image, bezel.astype(np.int32), (12, 12, 12))
    lit = cv2.convertScaleAbs(screen, alpha=1 - black / 255, beta=black)
    cv2.warpPerspective(lit, matrix, FRAME, image, borderMode=cv2.BORDER_TRANSPARENT)
    noise = np.random.default_rng(0).normal(0, 3, image.shape)
    return (cv2.GaussianBlur(image, (0, 0), 1) + noise).clip(0, 255).astype(np.uint8)


def error_px(corners):
    return np.abs(np.multiply(np.subtract(corners, CORNERS), FRAME)).max()


@pytest.mark.parametrize("wall", [8, 60, 220])
def test_the_panel_is_found_not_the_bezel_or_a_window_on_it(wall):
    desktop = np.zeros((720, 1280, 3), np.uint8)
    desktop[100:600, 200:1100] = picture(size=(900, 500)) // 2 + 120
    assert error_px(find_screen_corners(photograph(desktop, wall))) < 3


def test_real_menus_are_found(screenshots):
    files = [file for file in sorted(screenshots.rglob("*")) if file.suffix in (".png", ".jpg")]
    for file in files[::3]:
        screen = cv2.resize(cv2.imread(str(file)), FRAME, interpolation=cv2.INTER_AREA)
        assert error_px(find_screen_corners(photograph(screen))) < 3, file


def test_no_screen_or_part_of_one_gives_none():
    cut_off = (0.14, 0.12), (1.2, 0.19), (1.15, 0.86), (0.11, 0.91)
    white = np.full((720, 1280, 3), 200, np.uint8)
    for image in white, photograph(white * 0, black=12), photograph(white, corners=cut_off):
        assert find_screen_corners(image) is None


def from_file(tmp_path, image, **settings):
    cv2.imwrite(str(tmp_path / "view.bmp"), image)
    settings = CaptureSettings(source=str(tmp_path / "view.bmp"), **settings)
    return settings, open_source(settings, VirtualClock())


def test_a_straightened_frame_is_the_screen(tmp_path):
    screen = picture(size=FRAME)
    settings, source = from_file(tmp_path, photograph(screen, black=20), corners="auto")
    frame = Straightened(source, screen_map(settings, source)).latest(1)
    image = frame.image()
    expected = cv2.convertScaleAbs(cv2.resize(screen, frame.size), alpha=1 - 20 / 255, beta=20)
    assert cv2.absdiff(image, expected).mean() < 6
    box = Box(200, 100, 300, 80)
    assert cv2.absdiff(frame.crop(box), image[box.slices]).max() <= 4
    assert frame.crop(box, half=True).shape == (40, 150, 3)


def test_corners_are_only_sought_when_asked_and_never_guessed(tmp_path):
    wall = np.full((720, 1280, 3), 90, np.uint8)
    assert screen_map(*from_file(tmp_path, wall)) == ScreenMap()
    assert screen_map(*from_file(tmp_path, wall, corners=CORNERS)) == ScreenMap(CORNERS)
    with pytest.raises(JobError, match=r"capture\.corners"):
        screen_map(*from_file(tmp_path, wall, corners="auto"))


def test_corners_in_the_wrong_order_are_refused():
    with pytest.raises(ValidationError, match="clockwise"):
        CaptureSettings(corners=CORNERS[::-1])
