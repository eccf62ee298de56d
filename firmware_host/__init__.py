"""Keyboard and mouse over a serial USB-HID bridge that speaks the CH9329 protocol."""
