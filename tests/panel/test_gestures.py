import pytest

from rig.panel.gestures import Gesture, GestureReader, Situation
from rig.panel.settings import PanelSettings

IDLE = Situation()
UNSPENT = Situation(needs_confirming=frozenset({Gesture.SHORT}))


@pytest.fixture
def reader():
    return GestureReader(PanelSettings())


def push(reader, at, seconds, situation=IDLE):
    seen = [reader.press(at, situation), reader.release(at + seconds, situation)]
    return [gesture for gesture in seen if gesture]


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [(0.0, ["short"]), (0.59, ["short"]), (0.61, []), (1.49, []), (1.5, ["long"]), (9, ["long"])],
)
def test_length_decides(reader, seconds, expected):
    assert push(reader, 10, seconds) == expected


def test_hold_starts_while_down_and_its_release_does_not_cancel(reader):
    reader.press(10, IDLE)
    assert reader.hold_due == 11.5
    assert reader.tick(11.4, IDLE) is None
    assert reader.tick(11.5, IDLE) is Gesture.LONG
    assert reader.hold_due is None
    assert reader.release(13, Situation(busy=True)) is None


def test_press_cancels_at_once_and_starts_nothing_however_long_it_is(reader):
    assert reader.press(10, Situation(busy=True)) is Gesture.CANCEL
    ended = Situation(idle_since=10.1)
    assert reader.tick(20, ended) is None
    assert reader.release(20, ended) is None


def test_bounce_does_not_cancel_the_job_it_started(reader):
    assert push(reader, 10, 0.2) == ["short"]
    assert push(reader, 10.21, 0.005, Situation(busy=True)) == []


@pytest.mark.parametrize("alarm", [False, True])
def test_late_cancel_neither_counts_nor_silences_the_alarm(reader, alarm):
    ended = Situation(idle_since=10, alarm=alarm)
    assert push(reader, 11, 0.1, ended) == []
    assert push(reader, 12, 0.1, ended) == ["acknowledge" if alarm else "short"]


def test_press_that_overlaps_someone_elses_job_does_nothing(reader):
    reader.press(10, IDLE)
    assert reader.release(10.3, Situation(idle_since=10.2)) is None
    reader.press(20, IDLE)
    assert reader.release(20.3, Situation(busy=True)) is None


def test_unspent_balance_needs_a_second_press_in_time(reader):
    assert push(reader, 10, 0.1, UNSPENT) == ["ask_again"]
    assert push(reader, 16, 0.1, UNSPENT) == ["ask_again"]
    assert push(reader, 17, 0.1, UNSPENT) == ["short"]
    assert push(reader, 18, 0.1, UNSPENT) == ["ask_again"]


def test_another_gesture_withdraws_the_question(reader):
    assert push(reader, 10, 0.1, UNSPENT) == ["ask_again"]
    assert push(reader, 11, 2, UNSPENT) == ["long"]
    assert push(reader, 14, 0.1, UNSPENT) == ["ask_again"]


def test_button_that_was_down_at_start_does_nothing(reader):
    assert reader.release(10, IDLE) is None
