from urllib.parse import quote

from rig.core.files import bundled
from tests.waiting import wait_until
from tests.web.desks import abandoned

GAME = "games/far-cry-6"
ORIGINAL = (bundled("games") / "far-cry-6.yaml").read_text()
SMALL = "states: {a: {identifiers: [Options]}}\n"


def test_a_draft_is_checked_and_nothing_is_saved(desk):
    edit = {"edit": "set_transition", "source": "video", "target": "audio"}
    edit["action"] = {"action": "key", "value": "e"}
    draft = desk.api.post(f"{GAME}/draft", json={"text": ORIGINAL, "edits": [edit]}).json()
    added = [line for line in draft["diff"].splitlines()[2:] if line[0] in "+-"]
    assert added == ["+    transitions:", "+      audio: {action: key, value: e}"]
    assert any("audio" in warning for warning in draft["findings"]["warnings"])
    assert not desk.games.exists()


def test_saving_makes_a_copy_and_never_loses_a_change(desk):
    mine = f"{ORIGINAL}# Mine.\n"
    assert desk.api.get(GAME).json()["bundled"]
    assert not desk.api.put(GAME, json={"text": mine, "expected": ORIGINAL}).json()["bundled"]
    for text, expected, cause in (
        (SMALL, ORIGINAL, "has changed"),
        (SMALL, "", "has changed"),
        ("states: {a: {identifers: []}}", mine, "identifiers"),
    ):
        answer = desk.api.put(GAME, json={"text": text, "expected": expected})
        assert answer.status_code == 400
        assert cause in answer.json()["message"]
    assert (desk.games / "far-cry-6.yaml").read_text() == mine
    assert (bundled("games") / "far-cry-6.yaml").read_text() == ORIGINAL


def test_a_broken_file_opens_with_its_findings(desk):
    desk.games.mkdir()
    (desk.games / "broken.yaml").write_text("states:\n  a: [\n")
    game = desk.api.get("games/broken").json()
    assert game["graph"] is None
    assert "broken.yaml" in game["findings"]["errors"][0]


def test_text_that_is_not_unicode_is_refused(desk):
    body = b'{"text": "states: {a: {identifiers: [b]}} # \\ud800", "expected": ""}'
    answer = desk.api.put("games/odd", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code in (400, 422)


def test_names_cannot_leave_the_games_folder(desk, state_dir):
    (state_dir / "outside.yaml").write_text(SMALL)
    for name in ("../outside", "..", "..\\outside", str(state_dir / "new"), ".hidden", "a\0b"):
        path = f"games/{quote(name, safe='').replace('.', '%2e')}"
        assert desk.api.get(path).is_client_error
        assert desk.api.put(path, json={"text": SMALL, "expected": ""}).is_client_error
        assert desk.api.post(f"{path}/draft", json={"text": SMALL}).is_client_error
        assert desk.api.post("teach", json={"name": name}).is_client_error
    assert [path.name for path in state_dir.rglob("*.yaml")] == ["outside.yaml"]


def test_look_judges_by_the_unsaved_text(desk):
    for text, state in ((SMALL, "a"), (ORIGINAL, "main_menu"), ("", None)):
        sight = desk.api.post(f"{GAME}/look", json={"text": text}).json()
        assert (sight["state"], len(sight["elements"])) == (state, 3)
    assert "jpeg" not in desk.api.get("status").json()["last_result"]
    assert desk.pc.pc.log == []


def test_nothing_is_tried_on_another_screen(desk):
    request = {"text": ORIGINAL, "source": "video", "action": {"action": "key", "value": "enter"}}
    assert desk.api.post(f"{GAME}/try", json=request).json()["outcome"] == "WRONG_SCREEN"
    assert desk.pc.pc.log == []


def test_a_closed_connection_releases_the_key_being_tried(desk):
    action = {"action": "key", "value": "w", "hold": 600}
    with abandoned(desk, f"{GAME}/try", {"text": SMALL, "source": "a", "action": action}):
        wait_until(lambda: desk.pc.pc.keys_down)
    wait_until(lambda: not desk.service.busy)
    assert not desk.pc.pc.keys_down
