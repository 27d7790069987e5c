"""Replays: the file format, the recorder that makes one, and the check that plays it again."""
