"""What a Python bot is doing just now, in a file that its process shares with its supervisor.

It costs no message, and can still be read when the process has crashed or hangs. After the
`Status`, the file holds the stack that such a process prints.
"""

import ctypes
import mmap
from tempfile import TemporaryFile

IDLE = -1


class Status(ctypes.Structure):
    _fields_ = (
        ("handle", ctypes.c_int64),  # Of the game that it is thinking about, or IDLE.
        ("since", ctypes.c_double),  # When it began that answer or its last, by `time.monotonic`.
        ("has_printed", ctypes.c_bool),  # Ever, while it thought about a question.
        ("stateful_global", ctypes.c_char * 200),  # See `GlobalsWatcher`.
        ("failure", ctypes.c_char * 200),  # Why it is exiting, as in "raised KeyError".
    )


SIZE = ctypes.sizeof(Status)


def status_in(fd: int) -> Status:
    return Status.from_buffer(mmap.mmap(fd, SIZE))


class StatusFile:
    """The supervisor's end."""

    def __init__(self) -> None:
        self._file = TemporaryFile(buffering=0)  # noqa: SIM115
        self._file.write(bytes(Status(handle=IDLE)))
        self.fd = self._file.fileno()
        self.status = status_in(self.fd)

    def read_and_close(self) -> str:
        """The stack. The `status` can still be read afterwards."""
        with self._file as file:
            file.seek(SIZE)
            return file.read().decode(errors="replace")
