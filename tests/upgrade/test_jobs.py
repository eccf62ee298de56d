"""Count and Spend when picture and link are sound."""

import pytest

from rig.core.errors import InvalidInputError
from rig.sim.chains import CHAINS
from tests.upgrade.stations import effects, station, when


@pytest.mark.parametrize("failures", [0, 1, 4])
def test_count_ends_at_the_connection_error(failures):
    rig = station([failures])
    result = rig.jobs.count()
    assert (result.outcome, result.fail_count) == ("CONNECTION_ERROR", failures)
    assert (result.game, result.alarm, effects(rig)) == ("dialog", False, ["start"])


@pytest.mark.parametrize("chain", [name for name in CHAINS if name != "camera"])
def test_the_count_is_the_same_through_every_chain(chain):
    result = station([2], chain=CHAINS[chain], fps=15).jobs.count()
    assert (result.outcome, result.fail_count) == ("CONNECTION_ERROR", 2)


@pytest.mark.parametrize("fps", [15, 60])
@pytest.mark.parametrize("attempt_s", [0.6, 3])
def test_the_count_is_the_same_at_every_pace(fps, attempt_s):
    result = station([2], fps=fps, habits={"attempt_s": attempt_s, "flash_s": 0.15}).jobs.count()
    assert (result.outcome, result.fail_count) == ("CONNECTION_ERROR", 2)


@pytest.mark.parametrize("dims", ["window", "bar"])
def test_the_wait_for_the_server_is_not_a_stall(dims):
    result = station([1], fps=15, habits={"offline_wait_s": 30, "dims": dims}).jobs.count()
    assert (result.outcome, result.fail_count) == ("CONNECTION_ERROR", 1)


def test_a_count_while_online_is_void():
    result = station([1], online=True).jobs.count()
    assert (result.outcome, result.upgrade_count, result.remaining_attempts) == ("SUCCESS", 1, 0)
    assert "void" in result.message


def test_count_halts_the_game_at_its_limit():
    rig = station([9])
    result = rig.jobs.count(2)
    assert (result.outcome, result.fail_count) == ("MAX_ATTEMPTS_REACHED", 2)
    assert (rig.game.failures, rig.game.running) == (2, False)


@pytest.mark.parametrize("acts_on", ["button_down", "button_up"])
def test_spend_halts_in_time_on_the_slowest_chain_and_quickest_game(acts_on):
    habits = {"attempt_s": 0.6, "acts_on": acts_on}
    rig = station([9], online=True, fps=15, delay_s=0.15, habits=habits)
    result = rig.jobs.spend(3)
    assert (result.outcome, result.attempt_count) == ("MAX_ATTEMPTS_REACHED", 3)
    assert (rig.game.failures, effects(rig)) == (3, ["start", "halt"])


@pytest.mark.parametrize(
    ("luck", "attempts", "go_on", "expected"),
    [
        ([0], 3, False, ("SUCCESS", 0, 1, 2)),
        ([1], 2, True, ("SUCCESS", 1, 1, 0)),
        ([1, 9], 3, True, ("MAX_ATTEMPTS_REACHED", 2, 1, 0)),
        ([0, 1, 0], 9, True, ("SUCCESS", 1, 2, 6)),
        ([2], 2, False, ("MAX_ATTEMPTS_REACHED", 2, 0, 0)),
        ([2], 0, False, ("MAX_ATTEMPTS_REACHED", 0, 0, 0)),
    ],
)
def test_a_success_uses_an_attempt_and_continues_once_at_most(luck, attempts, go_on, expected):
    rig = station(luck, online=True)
    result = rig.jobs.spend(attempts, go_on)
    counts = result.fail_count, result.upgrade_count
    assert (result.outcome, *counts, result.remaining_attempts) == expected
    assert counts == (rig.game.failures, rig.game.upgrades)


def test_running_out_of_silver_is_not_a_success():
    rig = station([9], online=True)
    rig.game.affordable_attempts = 2
    result = rig.jobs.spend(5)
    assert (result.outcome, result.fail_count, result.upgrade_count) == ("GAME_STOPPED", 2, 0)
    assert effects(rig) == ["start"]


def test_a_stop_by_hand_is_not_a_success():
    rig = station([9])
    when(rig, lambda game: game.failures == 1, rig.game.toggle, after_s=0.4)
    assert rig.jobs.count().outcome == "GAME_STOPPED"


def test_a_start_that_comes_to_nothing_is_not_clicked_again():
    rig = station([9], fps=15)
    rig.game.clicks_to_ignore = 1
    result = rig.jobs.count()
    assert (result.outcome, result.alarm, effects(rig)) == ("NOT_STARTED", False, ["ignored"])


def test_bad_limits_are_refused():
    jobs = station([1]).jobs
    with pytest.raises(InvalidInputError, match="at least 1"):
        jobs.count(0)
    with pytest.raises(InvalidInputError, match="negative"):
        jobs.spend(-1)
