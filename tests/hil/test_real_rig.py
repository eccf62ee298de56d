"""Against a real recording or a real rig. Stop the service first, as it holds the devices."""


def test_a_recording_gives_its_true_count(rig, option):
    video, failures = option("--video"), option("--expect-fails")
    status, result = rig("replay", video)
    assert (status, result["fail_count"]) == (0, failures), result["message"]


def test_the_real_screen_calibrates_with_room_to_spare(rig, option):
    status, result = rig("calibrate", "--source", option("--source"))
    assert status == 0, result["message"]
    assert min(result["margins"].values()) > 0


def test_the_real_pointer_lands_where_it_is_sent(rig, option):
    status, result = rig(
        "doctor", "--loop", "--source", option("--source"), "--hid", option("--hid")
    )
    assert status == 0, [check for check in result["checks"] if check["ok"] is False]


def test_a_real_count_gives_the_known_number(rig, option):
    """This clicks. An offline Count gives the same number each time, so find it by eye first."""
    option("--offline")
    failures = option("--expect-fails")
    _, result = rig("count", "--offline", "--source", option("--source"), "--hid", option("--hid"))
    assert (result["outcome"], result["fail_count"]) == ("CONNECTION_ERROR", failures)
