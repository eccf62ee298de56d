import logging
from unittest.mock import Mock

import pytest

from rig import InvalidInputError, ProgressBarState, StopReason, UpgradeAttemptMonitor

STATES = {state.name[0]: state for state in ProgressBarState}


def after(letters, max_attempts=10):
    """F, P, S, C and U are the states' initials."""
    detector = Mock()
    detector.detect_state.side_effect = [STATES[letter] for letter in letters]
    monitor = UpgradeAttemptMonitor(detector, max_attempts=max_attempts)
    for number, letter in enumerate(letters):
        assert monitor.process_frame(number) is STATES[letter]
        detector.detect_state.assert_called_with(number)
    return monitor


@pytest.mark.parametrize(
    ("letters", "count"),
    [
        ("", 0),
        ("F", 1),
        ("SPF", 1),
        ("SPFSPF", 2),
        ("PFPFPFPF", 4),
        ("PFFFF", 1),
        ("FPSP", 1),
        ("UUUU", 0),
        ("FUF", 2),
        ("FCF", 2),
    ],
)
def test_failures_are_counted_on_entering_fail(letters, count):
    assert after(letters).fail_count == count


@pytest.mark.parametrize(
    ("letters", "reason"),
    [
        ("", None),
        ("PF" * 9, None),
        ("PF" * 10, StopReason.MAX_ATTEMPTS_REACHED),
        ("PSSS", None),
        ("PSSSS", StopReason.SUCCESS),
        ("CCC", None),
        ("PCCCC", StopReason.CONNECTION_ERROR),
        ("SSUSS", None),
        ("SSCC", None),
        ("UUUUU", None),
        ("PPPPP", None),
    ],
)
def test_stop_conditions(letters, reason):
    assert after(letters).stop_reason is reason


def test_it_keeps_the_last_four_states():
    assert after("").current_state is None
    monitor = after("SPFPU")
    assert monitor.current_state is ProgressBarState.UNKNOWN
    assert monitor.recent_states == tuple(STATES[letter] for letter in "PFPU")


def test_a_stop_is_final():
    monitor = after("PFPFPFSSSS", max_attempts=2)
    assert (monitor.stop_reason, monitor.fail_count) == (StopReason.MAX_ATTEMPTS_REACHED, 2)


@pytest.mark.parametrize("limit", [0, -1, 2.5, "3", None, True])
def test_the_limit_must_be_a_positive_whole_number(limit):
    with pytest.raises(InvalidInputError, match="max_attempts"):
        UpgradeAttemptMonitor(Mock(), max_attempts=limit)


def test_transitions_and_the_stop_are_logged_at_debug_level(caplog):
    with caplog.at_level(logging.DEBUG):
        after("SPPFPFF", max_attempts=2)
    assert {record.levelno for record in caplog.records} == {logging.DEBUG}
    assert caplog.messages[1:] == [
        "State transition: STANDBY → PROGRESS",
        "State transition: PROGRESS → FAIL",
        "State transition: FAIL → PROGRESS",
        "State transition: PROGRESS → FAIL",
        "Stopping: MAX_ATTEMPTS_REACHED after 2 failures",
    ]


def test_there_are_three_stop_reasons():
    assert set(StopReason.__members__) == {"SUCCESS", "MAX_ATTEMPTS_REACHED", "CONNECTION_ERROR"}
