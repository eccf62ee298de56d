import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_host import keys, protocol
from firmware_host.protocol import BridgeInfo, Reply, ReplyParser


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (protocol.INFO, "57 AB 00 01 00 03"),
        (protocol.keyboard([0x04]), "57 AB 00 02 08 00 00 04 00 00 00 00 00 10"),
        (protocol.keyboard(keys.usages_for("A")), "57 AB 00 02 08 02 00 04 00 00 00 00 00 12"),
        (protocol.keyboard([]), "57 AB 00 02 08 00 00 00 00 00 00 00 00 0C"),
        (protocol.absolute(0, 320, 533), "57 AB 00 04 07 02 00 40 01 15 02 00 67"),
        (protocol.absolute(1, 320, 533), "57 AB 00 04 07 02 01 40 01 15 02 00 68"),
        (protocol.relative(1), "57 AB 00 05 05 01 01 00 00 00 0E"),
        (protocol.relative(0, dy=5), "57 AB 00 05 05 01 00 00 05 00 12"),
        (protocol.relative(0, dx=-3), "57 AB 00 05 05 01 00 FD 00 00 0A"),
    ],
)
def test_requests_are_the_documented_bytes(request_, expected):
    assert request_.encode() == bytes.fromhex(expected)


def test_coordinates_are_floored_and_clamped():
    fractions = (0, 100 / 1280, 100 / 768, 1)
    assert [protocol.coordinate(f) for f in fractions] == [0, 320, 533, 4095]


def test_a_seventh_key_is_refused():
    with pytest.raises(ValueError, match="At most 6 keys"):
        protocol.keyboard(range(4, 11))


def test_replies_tell_success_from_error():
    ok, bad = ReplyParser().feed(bytes.fromhex("57 AB 00 82 01 00 85  57 AB 00 C2 01 E4 A9"))
    assert (ok.command, ok.error) == (2, None)
    assert (bad.command, bad.error) == (2, "a frame had a bad checksum (E4)")
    assert "E6" in Reply(0x82, b"\xe6").error


def test_info_is_decoded():
    reply = Reply(0x81, bytes((0x30, 1, 2, 0, 0, 0, 0, 0)))
    assert BridgeInfo.decode(reply) == BridgeInfo("1.0", usb_connected=True, caps_lock=True)


def framed(code, data):
    body = bytes((0x57, 0xAB, 0, code, len(data))) + data
    return body + bytes((sum(body) % 256,))


replies = st.builds(Reply, st.integers(0x80, 0xFF), st.binary(min_size=1, max_size=8))
noise = st.binary(max_size=12).map(lambda data: data.replace(b"\xab", b""))


@given(st.lists(st.tuples(noise, replies)), st.integers(1, 20))
def test_every_reply_is_found_between_noise_however_it_is_cut(parts, chunk):
    stream = b"".join(junk + framed(*reply) for junk, reply in parts)
    parser = ReplyParser()
    found = [r for at in range(0, len(stream), chunk) for r in parser.feed(stream[at : at + chunk])]
    assert found == [reply for _, reply in parts]


@given(st.lists(st.binary(max_size=8) | st.just(b"\x57\xab\x00\x82")).map(b"".join))
def test_the_parser_invents_nothing_and_recovers_from_anything(junk):
    ack = framed(0x85, b"\0")
    found = ReplyParser().feed(junk + ack * 3)
    assert found[-1] == Reply(0x85, b"\0")
    assert all(bytes((r.code, len(r.data))) + r.data in junk + ack * 3 for r in found)


@pytest.mark.parametrize("bit", range(56))
def test_no_flipped_bit_passes_for_a_reply(bit):
    damaged = bytearray(framed(0x82, b"\0"))
    damaged[bit // 8] ^= 1 << bit % 8
    assert ReplyParser().feed(bytes(damaged)) == []


@pytest.mark.parametrize(
    ("usage", "names"),
    [
        (0x04, ["a", "A"]),
        (0x27, ["0"]),
        (0x28, ["enter", "RETURN", " Enter "]),
        (0x29, ["esc", "Escape"]),
        (0x2C, ["space", " "]),
        (0x2D, ["-", "minus"]),
        (0x3A, ["F1"]),
        (0x45, ["f12"]),
        (0x68, ["f13"]),
        (0x4B, ["Page Up", "page_up", "page-up", "PGUP"]),
        (0x52, ["up", "ArrowUp", "up arrow"]),
        (0x56, ["numpad-", "kp_subtract"]),
        (0x62, ["num0", "Numpad 0", "KP_0"]),
        (0xE0, ["ctrl", "Control_L", "left ctrl"]),
        (0xE3, ["win", "super", "cmd", "winleft"]),
        (0xE5, ["rshift", "ShiftRight"]),
    ],
)
def test_key_names(usage, names):
    assert {keys.usage_of(name) for name in names} == {usage}


@pytest.mark.parametrize(
    ("name", "advice"), [("escpe", "'escape'"), ("?", r"'shift\+/'"), ("", "Unknown key")]
)
def test_an_unknown_key_gets_advice(name, advice):
    with pytest.raises(ValueError, match=advice):
        keys.usage_of(name)


def test_chords_are_split_at_plus_signs():
    assert keys.split_chord("Ctrl + Shift+esc") == ["Ctrl", "Shift", "esc"]
    assert keys.split_chord("ctrl+numpad+") == ["ctrl", "numpad+"]


def test_every_printable_character_has_its_own_keys():
    strokes = {keys.usages_for(chr(code)) for code in range(32, 127)}
    assert len(strokes) == 95
