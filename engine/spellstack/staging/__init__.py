"""Builds the position that a scenario's `given` describes."""
