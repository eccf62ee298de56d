"""Real processes, killed with SIGKILL or denied any room to write."""

import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from rig.history.balance import Balance, read_balance
from rig.history.recorder import Recorder
from rig.history.store import History

COUNTED = """
import itertools, resource, sys, time
from pathlib import Path
from rig.core.events import Event
from rig.core.outcome import Outcome
from rig.history.balance import Balance
from rig.history.recorder import Recorder
from tests.history.runs import bar, noise, record

def allow_files_of(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

def say(text):
    print(text, flush=True)

folder = Path(sys.argv[1])
recorder, balance = Recorder(folder, on_warning=lambda text: None), Balance(folder)
balance.begin()
record(recorder, "count", outcome="CONNECTION_ERROR", fail_count=9)
balance.settle_count(Outcome.CONNECTION_ERROR, 9)
"""


@contextmanager
def killed_afterwards(script, folder, root):
    command = [sys.executable, "-c", COUNTED + script, str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=root) as process:
        try:
            yield process.stdout
        finally:
            process.kill()


@pytest.fixture
def child(state_dir, pytestconfig):
    return lambda script: killed_afterwards(script, state_dir, pytestconfig.rootpath)


@pytest.mark.parametrize("disk", ["pass", "allow_files_of(0)"])
def test_a_killed_spend_is_interrupted_and_its_balance_void(child, state_dir, disk):
    script = f"""
spend = recorder.begin("spend")
while spend.id is None:
    time.sleep(0.01)
{disk}
balance.begin()
for n in range(400):
    spend.emit(bar(n / 60, noise(n)))
say("spending")
time.sleep(600)
"""
    history = History(state_dir)
    with child(script) as output:
        assert output.readline() == "spending\n"
        assert [run.outcome for run in history.runs()] == [None, "CONNECTION_ERROR"]
    assert [run.outcome for run in history.runs()] == ["INTERRUPTED", "CONNECTION_ERROR"]
    assert read_balance(state_dir) is None
    with Recorder(state_dir):
        assert [run.outcome for run in history.runs()] == ["INTERRUPTED", "CONNECTION_ERROR"]
        assert Balance(state_dir).attempts is None
    evidence = history.evidence(2)
    assert not evidence.bars_complete
    assert {path.name for path in state_dir.glob("evidence/2/*")} == set(evidence.bar_packs)


@pytest.mark.parametrize("delay_s", [0, 0.013, 0.041])
def test_nothing_finished_is_lost_whenever_the_kill_comes(child, state_dir, delay_s):
    script = """
while True:
    say(record(recorder, "run", [bar(0, noise(0)), Event("repetition", 0, {"fps": 60})]))
"""
    with child(script) as output:
        finished = [int(output.readline()) for _ in range(5)]
        time.sleep(delay_s)
    Recorder(state_dir).close()
    history = History(state_dir)
    assert read_balance(state_dir) == 9
    for run in history.runs(None, kind="run"):
        assert run.outcome == "DONE" or (run.outcome == "INTERRUPTED" and run.id > finished[-1])
        if run.outcome == "DONE":
            assert len(list(history.evidence(run.id).bar_frames())) == 1
            assert len(history.repetitions(run.id)) == 1
    assert {run.id for run in history.runs(None)} >= set(finished)


def test_results_that_a_full_disk_refused_are_written_once_it_has_room(child, state_dir):
    script = """
allow_files_of(0)
run = recorder.begin("run")
run.emit(bar(0, noise(0)))
run.emit(Event("repetition", 0, {"fps": 60}))
say(run.finish({"outcome": "DONE"}))
allow_files_of(resource.RLIM_INFINITY)
say(record(recorder, "where"))
"""
    with child(script) as output:
        assert output.read().split() == ["False", "3"]
    history = History(state_dir)
    assert (history.run(2).outcome, history.run(2).complete) == ("DONE", False)
    assert [row["fps"] for row in history.repetitions()] == [60]
