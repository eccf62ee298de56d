import json
import re
import signal
import subprocess
import sys

import httpx
import pytest

from tests.waiting import wait_until

DEMO = [sys.executable, "-m", "rig", "demo"]


@pytest.mark.slow
def test_a_graph_is_rehearsed_through_its_screens_and_jobs():
    done = subprocess.run([*DEMO, "far-cry-6", "--json"], capture_output=True, check=False)
    checks = json.loads(done.stdout)["checks"]
    assert done.returncode == 0, checks
    assert checks["job benchmark"]


@pytest.mark.slow
def test_the_console_opens_on_the_simulator_and_ends_on_ctrl_c():
    command = [*DEMO, "--web", "--port", "0"]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as demo:
        try:
            url = next(m[0] for line in demo.stderr if (m := re.search(r"http://[\d.:]+", line)))
            with httpx.Client(base_url=url, trust_env=False) as console:
                wait_until(
                    lambda: all(
                        c["ok"] is not False for c in console.get("/api/status").json()["health"]
                    )
                )
                assert "<title>" in console.get("/").text
        finally:
            demo.send_signal(signal.SIGINT)
        assert demo.wait(60) == 0
