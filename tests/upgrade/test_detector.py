import numpy as np
import pytest

from rig import InvalidInputError, ProgressBarDetector
from rig import ProgressBarState as State


def detect(*bgr):
    return ProgressBarDetector().detect_state(np.full((32, 429, 3), bgr))


@pytest.mark.parametrize(
    ("colour", "state"),
    [
        ((0, 0, 255), State.FAIL),
        ((0, 255, 255), State.PROGRESS),
        ((0, 0, 0), State.STANDBY),
        ((255, 0, 0), State.CONNECTION_ERROR),
        ((0, 255, 0), State.UNKNOWN),
        ((255, 255, 255), State.UNKNOWN),
        # Each threshold, from both sides.
        ((69, 89, 131), State.FAIL),
        ((70, 89, 131), State.UNKNOWN),
        ((69, 90, 131), State.PROGRESS),
        ((69, 89, 130), State.PROGRESS),
        ((29, 59, 69), State.STANDBY),
        ((30, 59, 69), State.PROGRESS),
        ((29, 60, 69), State.PROGRESS),
        ((29, 59, 70), State.PROGRESS),
        ((69, 100, 149), State.PROGRESS),
        ((69, 100, 150), State.UNKNOWN),
        ((51, 0, 50), State.CONNECTION_ERROR),
        ((50, 49, 0), State.PROGRESS),
        ((90, 90, 0), State.UNKNOWN),
        ((90, 0, 90), State.UNKNOWN),
        ((60, 40, 30), State.PROGRESS),
    ],
)
def test_the_rules_and_their_order(colour, state):
    assert detect(*colour) is state


@pytest.mark.parametrize(
    ("mean", "state"),
    [
        ((59.1, 87.3, 191.2), State.FAIL),
        ((66.4, 88.7, 222.9), State.FAIL),
        ((62.6, 144.9, 163.8), State.PROGRESS),
        ((29.7, 61.8, 68.8), State.PROGRESS),
        ((17.3, 39.0, 43.1), State.STANDBY),
        ((29.0, 54.4, 61.7), State.STANDBY),
        ((31.2, 56.1, 61.4), State.PROGRESS),
        ((82.4, 74.8, 40.4), State.CONNECTION_ERROR),
    ],
)
def test_means_measured_in_the_real_game(mean, state):
    assert detect(*mean) is state


def test_the_answer_does_not_depend_on_earlier_pictures():
    detector = ProgressBarDetector()
    red, black = (np.full((4, 4, 3), colour, np.uint8) for colour in ((0, 0, 200), 0))
    answers = [detector.detect_state(image) for _ in range(100) for image in (red, black)]
    assert answers == [State.FAIL, State.STANDBY] * 100


@pytest.mark.parametrize("image", [None, np.array([]), np.zeros((0, 9, 3), np.uint8), b"", []])
def test_no_picture_is_the_callers_mistake(image):
    with pytest.raises(InvalidInputError, match="empty"):
        ProgressBarDetector().detect_state(image)


@pytest.mark.parametrize(
    "image",
    [
        np.zeros((4, 4), np.uint8),
        np.zeros((4, 4, 2), np.uint8),
        np.zeros(12, np.uint8),
        np.full((4, 4, 3), np.nan),
        np.full((4, 4, 3), -5),
        np.full((4, 4, 3), "x"),
        b"not a picture",
    ],
)
def test_a_corrupt_picture_is_unknown(image):
    assert ProgressBarDetector().detect_state(image) is State.UNKNOWN


def test_an_alpha_channel_is_ignored():
    assert ProgressBarDetector().detect_state(np.full((4, 4, 4), (0, 0, 200, 255))) is State.FAIL
