import json
import subprocess
import sys

import pytest


@pytest.fixture
def rig():
    """Run a command as a user would. Returns its exit status and its JSON."""

    def run(*arguments):
        command = [sys.executable, "-m", "rig", *map(str, arguments), "--json"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
        assert "Traceback" not in done.stderr
        return done.returncode, json.loads(done.stdout)

    return run


@pytest.fixture
def option(request):
    """An option's value. The test is skipped without it."""

    def value(name):
        found = request.config.getoption(name)
        if found is None or found is False:
            pytest.skip(f"needs {name}")
        return found

    return value
