"""Screen parsers: on-device OCR and OmniParser."""
