"""The rig bridge's main loop. GP0 sends to the Pi's RX, and GP1 receives from its TX."""
# mypy: disable-error-code="import-not-found"

import board
import busio
import microcontroller
import rig_bridge
import rig_config
import supervisor
import usb_hid
import watchdog

supervisor.runtime.autoreload = False
uart = busio.UART(
    board.GP0, board.GP1, baudrate=rig_config.BAUD, timeout=0, receiver_buffer_size=256
)
keyboard, absolute, relative = usb_hid.devices
bridge = rig_bridge.Bridge(
    uart,
    (keyboard, absolute, relative),
    lambda: supervisor.runtime.usb_connected,
    supervisor.ticks_ms,
)
microcontroller.watchdog.timeout = 5
microcontroller.watchdog.mode = watchdog.WatchDogMode.RESET
try:
    while True:
        microcontroller.watchdog.feed()
        bridge.poll()
except Exception:
    # Left to itself CircuitPython would stop, keys down. To the PC a reset is an unplugging.
    microcontroller.reset()
