"""Sessions in formats that other programs read."""
