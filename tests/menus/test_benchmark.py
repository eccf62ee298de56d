import pytest

from rig.core.errors import InvalidInputError
from rig.core.outcome import Outcome
from tests.menus.helpers import Rehearsal, game

BENCH = """
home: menu
launch: {action: key, value: win+1}
states:
  menu:
    identifiers: [Benchmark, Quit]
    transitions:
      running: {action: click, target: Benchmark}
      desktop: {action: click, target: Quit, dangerous: true}
  running: {identifiers: [Measuring], transitions: {results: {action: wait, expected_delay: 12}}}
  results: {identifiers: [Results], back_to: menu}
  desktop: {identifiers: [Recycle Bin]}
jobs:
  bench:
    {start: menu, running: running, results: results, timeout: 30, read: {avg: {label: Average},
     low: {label: Frames, column: Min}, score: {region: [0.3, 0.8, 0.2, 0.1]}}}
"""


def test_each_repetition_is_read_and_reported_at_once_with_no_input_while_it_runs():
    rig = Rehearsal(BENCH)
    result = rig.jobs().run(rig.graph, repeat=2)
    assert result.completed
    assert result.results == [{"repetition": n + 1, **v} for n, v in enumerate(rig.game.results)]
    first, second = rig.told("repetition")
    assert first.frame and first.data["values"] == rig.game.results[0]
    assert first.time < second.time - 12
    assert {event.kind for state, event in rig.game.inputs if state == "running"} <= {"button_up"}


def test_a_run_that_is_over_before_ocr_has_read_it_counts():
    rig = Rehearsal(BENCH.replace("expected_delay: 12", "expected_delay: 2"))
    read = rig.oracle.read
    rig.oracle.read = lambda image: (read(image), rig.clock.sleep(3))[0]
    assert rig.jobs().run(rig.graph).results == [{"repetition": 1, **rig.game.results[0]}]


def test_results_that_are_already_showing_do_not_count():
    rig = Rehearsal(BENCH, "results")
    assert rig.jobs().run(rig.graph).results == [{"repetition": 1, **rig.game.results[1]}]


def test_results_without_a_running_screen_do_not_count():
    skips = BENCH.replace("running: {action: click", "results: {action: click").split("jobs")[0]
    result = Rehearsal(skips).jobs().run(game(BENCH), repeat=5)
    assert (result.completed, result.results, len(result.failures)) == (False, [], 2)
    assert "old run" in result.message


def test_a_run_that_never_ends_times_out_untouched():
    rig = Rehearsal(BENCH.replace("expected_delay: 12", "expected_delay: 999"))
    result = rig.jobs().run(rig.graph)
    assert (result.outcome, len(rig.presses)) == (Outcome.NOT_REACHED, 1)
    assert rig.told("repetition")[0].data["counted"] is False


def test_a_missing_number_is_none():
    rig = Rehearsal(BENCH)
    (row,) = rig.jobs().run(game(BENCH.replace("label: Average", "label: Median"))).results
    assert (row["avg"], row["low"]) == (None, rig.game.results[0]["low"])


def test_the_game_is_launched_from_the_desktop_and_quit_at_the_end():
    desk = "  away: {identifiers: [Wallpaper], transitions: {menu: {action: key, value: win+1}}}\n"
    rig = Rehearsal(BENCH.replace("jobs:", desk + "jobs:"), "away")
    assert rig.jobs().run(game(BENCH.replace("timeout: 30", "finish: desktop"))).completed
    assert rig.game.state == "desktop"


@pytest.mark.parametrize("arguments", [{"job": "bnch"}, {"repeat": 0}])
def test_bad_arguments_are_refused(arguments):
    rig = Rehearsal(BENCH)
    with pytest.raises(InvalidInputError):
        rig.jobs().run(rig.graph, **arguments)
