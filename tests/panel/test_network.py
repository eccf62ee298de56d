import pytest
from pydantic import ValidationError

from rig.core.errors import InvalidInputError, JobError
from rig.panel.network import NetworkSwitch
from rig.panel.settings import NetworkSettings


@pytest.fixture
def switch(tmp_path):
    return lambda **settings: NetworkSwitch(NetworkSettings(**settings), tmp_path / "network.json")


@pytest.mark.parametrize(("level", "offline"), [("high", True), ("low", False)])
def test_restart_does_not_flip_the_relay(pins, switch, level, offline):
    first = switch(switch="relay", relay_offline_level=level)
    first.restore()
    pin = pins.pin(22)
    assert pin.state != offline
    first.set(online=False)
    first.close()
    pins.close()  # As gpiozero does when Python exits.
    assert (pin.function, pin.state) == ("output", offline)

    second = switch(switch="relay", relay_offline_level=level)
    second.restore()
    assert (second.online, pins.pin(22).state) == (False, offline)


def test_commands_get_their_arguments_untouched_and_a_restart_runs_none(switch, tmp_path):
    flag = tmp_path / "a b;$HOME"
    settings = {
        "switch": "commands",
        "off_command": ["rm", str(flag)],
        "on_command": ["touch", str(flag)],
        "check_command": ["test", "-e", str(flag)],
    }
    first = switch(**settings)
    first.set(online=True)
    assert first.check() is True
    first.set(online=False)
    second = switch(**settings)
    second.restore()
    assert (second.online, second.check()) == (False, False)


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (["ls", "/no/such"], "status 2.*/no/such"),
        (["/no/such/program"], "cannot be run"),
        (["sleep", "60"], "did not finish"),
    ],
)
def test_check_that_cannot_tell_is_never_taken_for_offline(switch, command, said):
    timeout_s = 0.2 if command[0] == "sleep" else 30
    with pytest.raises(JobError, match=said):
        switch(check_command=command, command_timeout_s=timeout_s).check()


def test_failed_reconnection_is_still_remembered_as_offline(switch):
    network = switch(switch="commands", off_command=["true"], on_command=["false"])
    network.set(online=False)
    with pytest.raises(JobError):
        network.set(online=True)
    assert network.online is False


def test_damaged_position_means_offline_and_a_newer_one_is_refused(switch, tmp_path):
    (tmp_path / "network.json").write_text("{")
    assert switch(switch="relay").online is False
    (tmp_path / "network.json").write_text('{"version": 2}')
    with pytest.raises(InvalidInputError, match="Upgrade"):
        switch(switch="relay")


def test_manual_switch_cannot_be_set(switch):
    with pytest.raises(InvalidInputError, match="No network switch"):
        switch().set(online=True)


@pytest.mark.parametrize("settings", [{"switch": "commands"}, {"off_command": ["true"]}])
def test_half_configured_commands_are_refused(settings):
    with pytest.raises(ValidationError):
        NetworkSettings(**settings)
