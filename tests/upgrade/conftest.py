import pytest

from rig.text.ocr import RapidReader
from rig.text.settings import TextSettings


@pytest.fixture(scope="session")
def reader():
    return RapidReader(TextSettings(threads=1))
