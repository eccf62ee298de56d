"""Sets up the rig bridge's USB side: a keyboard and two pointers, with no drive or serial port.

To get the drive back, join GP15 to ground while plugging the board in.
"""
# mypy: disable-error-code="import-not-found"

import board
import digitalio
import rig_usb
import storage
import supervisor
import usb_cdc
import usb_hid
import usb_midi

supervisor.set_usb_identification(manufacturer="rig", product="rig bridge")
usb_hid.enable(tuple(usb_hid.Device(**arguments) for arguments in rig_usb.DEVICES))
usb_midi.disable()

# Last, so that an error above leaves the drive there for mending it.
with digitalio.DigitalInOut(board.GP15) as jumper:
    jumper.switch_to_input(pull=digitalio.Pull.UP)
    if jumper.value:
        storage.disable_usb_drive()
        usb_cdc.disable()
