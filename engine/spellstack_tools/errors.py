"""The error by which the tools end a command with the exit status 1."""


class Failed(Exception):
    """The arguments were sound, but the work could not be finished. The user has been told why."""
