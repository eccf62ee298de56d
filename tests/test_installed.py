"""The demo, installed outside the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_from_an_installed_package(source, tmp_path):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT, cwd=tmp_path)
        package = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    run(tmp_path / "env/bin/pip", "install", "--quiet", "--no-compile", package, cwd=tmp_path)
    result = json.loads(run(tmp_path / "env/bin/rig", "demo", "--json", cwd=tmp_path))
    assert result["passed"]
    packages = next(tmp_path.glob("env/lib/*/site-packages"))
    assert (packages / "rig/data/systemd/install.sh").is_file()
    assert not any((packages / name).exists() for name in ("games", "systemd", "tests"))
