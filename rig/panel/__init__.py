"""Button, LED, buzzer and network switch."""
