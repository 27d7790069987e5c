"""Replays: the file, and the recording and checking of one."""
