"""CircuitPython firmware that makes a Raspberry Pi Pico a bridge."""
