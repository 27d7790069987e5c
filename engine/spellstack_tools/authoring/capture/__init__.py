"""Turns any point of a replay into a scenario."""
