"""What a Python bot is doing just now, in memory that its process shares with its supervisor.

It costs no message, and can still be read when the process has crashed or hangs.
"""

import ctypes
import mmap

IDLE = -1


class Status(ctypes.Structure):
    _fields_ = (
        ("handle", ctypes.c_int64),  # Of the game that it is thinking about, or IDLE.
        ("since", ctypes.c_double),  # When it began that answer or its last, by `time.monotonic`.
        ("changes_globals", ctypes.c_bool),
        ("failure", ctypes.c_char * 200),  # Why it is exiting, as in "raised KeyError".
    )


SIZE = ctypes.sizeof(Status)


def status_in(descriptor: int) -> Status:
    """The file, of `SIZE` bytes, can be closed afterwards."""
    return Status.from_buffer(mmap.mmap(descriptor, SIZE))
