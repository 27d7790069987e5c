"""Trials of a real server. The tests run each at a small size, and bench/ at full size."""
