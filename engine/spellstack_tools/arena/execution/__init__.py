"""Plays a plan's games, on this machine or on a cluster."""
