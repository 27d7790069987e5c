"""A person at a terminal: playing a game, watching one, or stepping through a replay."""
