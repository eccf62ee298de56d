import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("GPIOZERO_PIN_FACTORY", "mock")
os.environ.setdefault("GPIOZERO_MOCK_PIN_CLASS", "mockpwmpin")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def state_dir(tmp_path, monkeypatch):
    """No test touches the user's own state."""
    path = tmp_path / "state"
    monkeypatch.setenv("RIG_STATE_DIR", str(path))
    return path


@pytest.fixture(scope="session")
def screenshots():
    """The folder of real menu screenshots, which cannot be redistributed with the project."""
    beside = Path(__file__).resolve().parents[2] / "shared" / "menus"
    path = Path(os.environ.get("RIG_SCREENSHOTS", beside))
    if not (path / "labels.json").is_file():
        pytest.skip("no real screenshots: set RIG_SCREENSHOTS to their folder")
    return path
