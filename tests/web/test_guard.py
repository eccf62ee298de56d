import http.client
import re
import socket
from pathlib import Path

import pytest

import rig.web
from rig.core.errors import InvalidInputError
from rig.service.settings import WebSettings
from rig.web.addresses import is_own_host
from rig.web.guard import MAX_BODY_BYTES
from rig.web.hosting import hosting
from tests.web.desks import client

TOKEN = "a token; with=odd&characters"
WHERE = {"do": "where", "game": "far-cry-6"}


@pytest.fixture
def locked(desk):
    with hosting(desk.service, WebSettings(port=0, token=TOKEN)) as url:
        yield url


def test_the_default_address_is_loopback(desk):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", desk.url)


def test_any_other_address_needs_a_token(desk):
    for host in ("0.0.0.0", "::", ""):
        with (
            pytest.raises(InvalidInputError, match="needs a token"),
            hosting(desk.service, WebSettings(host=host, port=0)),
        ):
            pass


def test_a_taken_port_is_an_error_and_the_service_goes_on(desk):
    taken = WebSettings(port=desk.api.base_url.port)
    with pytest.raises(OSError, match=r"web\.port"), hosting(desk.service, taken):
        pass
    assert desk.run(**WHERE)["state"] == "main_menu"


def test_every_route_needs_the_token(desk, locked):
    paths = desk.api.get("openapi.json").json()["paths"]
    routes = [(verb, re.sub(r"{\w+}", "1", path)) for path in paths for verb in paths[path]]
    assert len(routes) > 20
    with client(locked.partition("?")[0]) as stranger:
        for verb, path in [*routes, ("get", "/"), ("get", "/api/openapi.json")]:
            assert stranger.request(verb, path).status_code == 401, path
        for wrong in ("", TOKEN[:-1], "é" * 20):
            assert stranger.get("/", params={"token": wrong}).status_code == 401
            header = {"Authorization": f"Bearer {wrong}x".encode()}
            assert stranger.get("/api/status", headers=header).status_code == 401
        assert stranger.get("/api/status", headers={"Cookie": "rig_console="}).status_code == 401
        assert not stranger.cookies


def test_the_token_works_as_a_header_or_once_in_the_address(locked):
    with client(locked.partition("?")[0]) as user:
        header = {"Authorization": f"Bearer {TOKEN}"}
        assert user.get("/api/status", headers=header).status_code == 200
        assert user.get("/api/status").status_code == 401
        assert "HttpOnly" in user.get(locked).headers["set-cookie"]
        assert user.get("/api/status").status_code == 200


def test_other_sites_and_host_names_are_refused(desk):
    own = desk.url.rstrip("/")
    for headers in (
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "other.example", "Origin": "http://other.example"},
    ):
        assert desk.api.post("jobs", json=WHERE, headers=headers).status_code == 403, headers
        assert desk.api.get("picture", headers=headers).status_code == 403, headers
    assert desk.service.last_results == []
    assert desk.api.post("cancel", headers={"Origin": own}).status_code == 200


@pytest.mark.parametrize(
    ("header", "on_loopback", "on_the_lan"),
    [
        ("localhost:8470", True, True),
        ("127.0.0.1", True, True),
        ("[::1]:8470", True, True),
        ("192.0.2.7:8470", False, True),
        ("Bench.local:8470", False, True),
        ("bench.local.:8470", False, True),
        ("bench", False, True),
        ("bench.other.example", False, False),
        ("localhost.other.example", False, False),
        ("127.0.0.1.other.example", False, False),
        ("user@localhost", False, False),
        ("", False, False),
    ],
)
def test_host_names(monkeypatch, header, on_loopback, on_the_lan):
    monkeypatch.setattr(socket, "gethostname", lambda: "bench")
    assert is_own_host(header, "127.0.0.1") is on_loopback
    assert is_own_host(header, "0.0.0.0") is on_the_lan


def test_sizes_are_limited(desk):
    for header, status in (
        (("Content-Length", MAX_BODY_BYTES + 1), 413),
        (("Transfer-Encoding", "chunked"), 411),
    ):
        connection = http.client.HTTPConnection("127.0.0.1", desk.api.base_url.port, timeout=30)
        connection.putrequest("PUT", "/api/games/large")
        connection.putheader(*header)
        connection.endheaders()
        assert connection.getresponse().status == status
        connection.close()
    long_text = {"do": "type", "text": "a" * 201}
    assert desk.api.post("teach/step", json=long_text).status_code == 422


def test_pages_may_load_nothing_from_elsewhere(desk):
    page = desk.api.get(desk.url)
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    assert page.headers["x-frame-options"] == "DENY"
    for path in ("docs", "redoc", "%2e%2e/guard.py"):
        assert desk.api.get(desk.url + path).status_code == 404


def test_no_script_turns_text_into_markup():
    scripts = list((Path(rig.web.__file__).parent / "static").rglob("*.js"))
    assert scripts
    for script in scripts:
        assert not re.search(r"innerHTML|outerHTML|AdjacentHTML|\beval\(", script.read_text())
