import pytest

from rig.sim.tuxracer import TuxRacer


@pytest.fixture(autouse=True)
def installed():
    if missing := TuxRacer.missing():
        pytest.skip(f"not installed: {', '.join(missing)}")
