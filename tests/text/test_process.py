import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from rig.core.errors import JobError
from rig.core.outcome import Outcome
from rig.text import open_reader
from rig.text.settings import TextSettings
from tests.text.pictures import screen

IMAGE, BOXES = screen({"Play": (20, 50), "Quit": (20, 110)}, (160, 128))


def read(reader, label):
    return reader.read_boxes(IMAGE, [BOXES[label].grown(8, 8)])[0].text


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def reader():
    with closing(open_reader()) as reader:
        yield reader


def test_it_starts_on_first_use_serves_threads_and_ends_on_close(reader):
    assert reader.pid is None
    assert [element.text for element in reader.read(IMAGE)] == ["Play", "Quit"]
    labels, pid = ["Play", "Quit"] * 4, reader.pid
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda label: read(reader, label), labels)) == labels
    reader.close()
    assert is_gone(pid)


def test_ctrl_c_does_not_reach_it_and_a_killed_one_is_replaced(reader):
    read(reader, "Play")
    pid = reader.pid
    assert os.getpgid(pid) != os.getpgid(0)
    os.kill(pid, signal.SIGINT)
    assert (read(reader, "Quit"), reader.pid) == ("Quit", pid)
    os.kill(pid, signal.SIGKILL)
    assert read(reader, "Play") == "Play"


def test_a_read_that_takes_too_long_is_killed():
    pids = []
    reader = open_reader(
        TextSettings(timeout_s=0.01), while_waiting=lambda: pids.append(reader.pid)
    )
    with pytest.raises(JobError, match=r"no answer within 0\.01 s"):
        reader.read(IMAGE)
    assert is_gone(pids[0])


def test_a_cancelled_read_leaves_no_late_answer_for_the_next():
    cancelled = threading.Event()

    def check():
        if cancelled.is_set():
            raise JobError(Outcome.CANCELLED, "Cancelled.")

    with closing(open_reader(while_waiting=check)) as reader:
        read(reader, "Play")
        os.kill(reader.pid, signal.SIGSTOP)
        cancelled.set()
        with pytest.raises(JobError, match="Cancelled"):
            read(reader, "Play")
        cancelled.clear()
        assert read(reader, "Quit") == "Quit"


def test_closing_from_another_thread_fails_the_read_and_starts_nothing():
    reader = open_reader(while_waiting=lambda: reader.close())
    with pytest.raises(JobError, match="stopped"):
        reader.read(IMAGE)
    assert reader.pid is None


def test_it_exits_when_idle_and_comes_back():
    with closing(open_reader(TextSettings(idle_exit_s=0.3))) as reader:
        read(reader, "Play")
        wait_until(lambda: reader.pid is None)
        assert read(reader, "Quit") == "Quit"


def test_it_dies_with_its_parent():
    script = (
        "import sys, numpy; from rig.text import open_reader; reader = open_reader();"
        "reader.read(numpy.zeros((2, 2, 3), 'uint8'));"
        "print(reader.pid, 'onnxruntime' in sys.modules, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as parent:
        pid, parent_loaded_the_runtime = parent.stdout.readline().split()
        parent.kill()
    assert parent_loaded_the_runtime == "False"
    wait_until(lambda: is_gone(int(pid)))
