import pytest

from rig.core.errors import InvalidInputError
from rig.core.outcome import Outcome
from rig.history.balance import Balance, read_balance


def count(balance, outcome, failures):
    balance.begin()
    balance.settle_count(outcome, failures)


def spend(balance, outcome, attempts, clicked=True):
    balance.begin()
    balance.settle_spend(outcome, attempts, clicked=clicked)


@pytest.fixture
def balance(state_dir):
    balance = Balance(state_dir)
    count(balance, Outcome.CONNECTION_ERROR, 10)
    return balance


def test_spend_draws_on_a_count_from_piece_to_piece_and_across_restarts(balance, state_dir):
    spend(balance, Outcome.SUCCESS, 4)
    balance = Balance(state_dir)
    assert balance.attempts == 6
    spend(balance, Outcome.MAX_ATTEMPTS_REACHED, 8)
    assert balance.attempts == read_balance(state_dir) == 0


def test_spend_never_creates_a_balance(state_dir):
    balance = Balance(state_dir)
    spend(balance, Outcome.SUCCESS, 2)
    assert (balance.attempts, balance.reason) == (None, "Nothing has been counted yet.")


@pytest.mark.parametrize("outcome", sorted(set(Outcome) - {Outcome.CONNECTION_ERROR}))
def test_any_other_count_voids_it(balance, state_dir, outcome):
    count(balance, outcome, 3)
    assert balance.attempts is read_balance(state_dir) is None
    assert outcome in Balance(state_dir).reason


@pytest.mark.parametrize("outcome", [Outcome.VIDEO_GAP, Outcome.CANCELLED, Outcome.LATE_HALT])
def test_an_uncertain_spend_voids_it(balance, state_dir, outcome):
    spend(balance, outcome, 1)
    assert balance.attempts is read_balance(state_dir) is None


def test_a_spend_that_was_refused_leaves_it(balance, state_dir):
    spend(balance, Outcome.WRONG_SCREEN, 0, clicked=False)
    assert balance.attempts == read_balance(state_dir) == 10


def test_a_job_that_never_settled_voids_it(balance, state_dir):
    balance.begin()
    assert "interrupted" in Balance(state_dir).reason
    spend(balance, Outcome.WRONG_SCREEN, 0, clicked=False)
    assert balance.attempts is None


@pytest.mark.parametrize(
    "text", ["", "{", "[]", '{"version": 1, "attempts": -1}', '{"version": 1, "attempts": true}']
)
def test_a_damaged_file_is_no_balance(balance, state_dir, text):
    (state_dir / "balance.json").write_text(text)
    assert Balance(state_dir).attempts is None


def test_a_newer_file_is_refused(balance, state_dir):
    (state_dir / "balance.json").write_text('{"version": 2, "attempts": 5}')
    with pytest.raises(InvalidInputError, match="version 2"):
        Balance(state_dir)
