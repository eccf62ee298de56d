import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPWMPin


@pytest.fixture
def pins(monkeypatch):
    factory = MockFactory(pin_class=MockPWMPin)
    factory.reset()
    monkeypatch.setattr(Device, "pin_factory", factory)
    yield factory
    factory.reset()
