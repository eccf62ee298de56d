"""Loss, noise and late replies, judged by what the simulated PC received."""

import random
from contextlib import suppress

import pytest

from firmware_host import LinkError, UnconfirmedMotionError
from tests.firmware_host.bench import (
    ABSOLUTE,
    INFO,
    KEYBOARD,
    RELATIVE,
    Bench,
    is_key_release,
    is_reply,
)

CLICK = [("button_down", "left"), ("button_up", "left")]
TAP = [("key_down", 4), ("key_up", 4)]


def test_a_sound_link_sends_each_report_once_at_the_pace_of_the_wire():
    bench = Bench()
    started = bench.clock.now()
    bench.hid.key_down("a")
    assert bench.clock.now() - started == pytest.approx(0.022, abs=0.002)
    bench.hid.key_up("a")
    assert len(bench.written) == 2


@pytest.mark.parametrize("bridge", ["ch9329", "pico"])
@pytest.mark.parametrize("faults", [{"loss": 0.15}, {"noise": 0.15}])
def test_on_a_bad_wire_every_click_lands_once_and_nearly_always_soon(bridge, faults):
    bench = Bench(bridge=bridge, seed=1, **faults)
    bench.hid.move(0.5, 0.5)
    late = 0
    for _ in range(400):
        bench.idle(0.6)
        started = bench.clock.now()
        bench.hid.click()
        late += bench.pc.log[-1].time - started > 0.3
        assert not bench.pc.buttons_down
    assert bench.events() == CLICK * 400
    assert late <= 6


@pytest.mark.parametrize("seed", range(8))
def test_a_confirmed_report_has_always_arrived(seed):
    bench = Bench(seed=seed)
    chance = random.Random(seed)
    bench.wire.loss, bench.wire.noise = 0.3, 0.1

    def vary_delay(frame):
        bench.wire.reply_delay_s = chance.choice([0, 0, 0, 0, 0.03, 0.1, 0.45])

    bench.wire.on_write = vary_delay
    confirmed = 0
    for _ in range(100):
        with suppress(LinkError):
            bench.hid.key_down("a")
            assert bench.pc.keys_down == {4}
            bench.hid.key_up("a")
            assert bench.pc.keys_down == set()
            confirmed += 1
    assert confirmed > 70


def test_the_second_ack_of_a_press_does_not_confirm_a_lost_release():
    bench = Bench()
    bench.wire.reply_delay_s = 0.06
    bench.hid.key_down("a")
    assert len(bench.frames(KEYBOARD)) > 1
    bench.wire.drop = is_key_release
    with pytest.raises(LinkError):
        bench.hid.key_up("a")


@pytest.mark.parametrize("delay_s", [0.016, 0.1, 0.3, 0.499])
@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_slow_bridge_works_and_is_soon_left_in_peace(delay_s, from_the_start):
    bench = Bench(connect=not from_the_start)
    bench.wire.reply_delay_s = delay_s
    bench.hid.move(0.5, 0.5)
    bench.hid.button_down(within_s=0.2)
    bench.hid.button_up()
    bench.hid.scroll(-1)
    for _ in range(5):
        bench.hid.tap(["a"])
    resends = bench.hid.resends
    bench.hid.tap(["a"])
    assert bench.events() == [*CLICK, ("wheel", -1), *TAP * 6]
    assert bench.hid.resends == resends


@pytest.mark.parametrize("busy_s", [0.1, 0.3, 0.45])
@pytest.mark.parametrize("slow_for", [lambda f: f[3] != INFO, lambda f: f[3] == ABSOLUTE and f[6]])
def test_a_bridge_that_is_busy_with_each_report_is_not_buried_in_resends(busy_s, slow_for):
    bench = Bench(connect=False)
    receive, free_at = bench.wire.bridge.receive, [0.0]

    def receive_in_turn(frame):
        free_at[0] = max(free_at[0], bench.clock.now()) + (busy_s if slow_for(frame) else 0)
        bench.clock.call_at(free_at[0], lambda: receive(frame))

    bench.wire.bridge.receive = receive_in_turn
    bench.hid.move(0.5, 0.5)
    for _ in range(5):
        bench.hid.click()
        assert not bench.pc.buttons_down
    assert bench.events() == CLICK * 5


def test_one_slow_reply_does_not_slow_later_resends():
    bench = Bench()
    bench.wire.reply_delay_s = 0.4
    bench.hid.info()
    bench.wire.reply_delay_s = 0
    for _ in range(3):
        bench.idle(1)
        bench.hid.info()
    bench.drop_first(1, lambda frame: frame[3] == KEYBOARD)
    started = bench.clock.now()
    bench.hid.key_down("a")
    assert bench.clock.now() - started < 0.08


@pytest.mark.parametrize("lost", [lambda f: f[3] == RELATIVE, lambda f: f[3] == RELATIVE | 0x80])
def test_the_wheel_is_never_resent(lost):
    bench = Bench()
    bench.drop_first(1, lost)
    with pytest.raises(UnconfirmedMotionError):
        bench.hid.scroll(1)
    assert len(bench.frames(RELATIVE)) == 1
    assert bench.hid.connected


def test_a_late_ack_does_not_confirm_a_lost_step_of_the_wheel():
    bench = Bench()
    bench.wire.reply_delay_s = 0.1
    bench.hid.button_up()
    bench.wire.drop = lambda frame: frame[3] == RELATIVE and frame[9] != 0
    with pytest.raises(UnconfirmedMotionError):
        bench.hid.scroll(1)


def test_a_dead_line_is_not_mistaken_for_one_lost_step():
    bench = Bench()
    bench.wire.loss = 1.0
    with pytest.raises(LinkError, match="does not answer"):
        bench.hid.scroll(1)


@pytest.mark.parametrize("state", ["connected", "replugged", "owing"])
def test_nothing_is_sent_after_the_deadline_and_the_press_is_never_replayed(state):
    bench = Bench()
    bench.hid.move(0.5, 0.5)
    bench.wire.loss = 1.0
    if state == "replugged":
        bench.wire.unplug()
        bench.wire.plug()
    if state == "owing":
        with pytest.raises(LinkError):
            bench.hid.key_down("a")
    deadline = bench.clock.now() + 0.15
    with pytest.raises(LinkError):
        bench.hid.button_down(within_s=0.15)
    assert bench.written[-1][0] <= deadline
    bench.wire.loss = 0.0
    bench.idle(3)
    assert bench.hid.connected
    assert bench.events() == []


def test_a_press_that_landed_unconfirmed_is_released_first():
    bench = Bench()
    bench.hid.move(0.5, 0.5)
    bench.wire.drop = is_reply
    with pytest.raises(LinkError):
        bench.hid.button_down(within_s=0.1)
    bench.wire.drop = lambda frame: False
    bench.written.clear()
    bench.hid.button_up()
    assert bench.written[0][1][3] == ABSOLUTE
    assert bench.events() == CLICK


def test_the_bridges_complaint_is_passed_on():
    bench = Bench(bridge="pico")
    bench.wire.bridge.usb_connected = False
    with pytest.raises(LinkError, match=r"the PC did not take the report \(E6\)"):
        bench.hid.key_down("a")
