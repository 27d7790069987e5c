"""Writes files so that a crash or a full disk leaves either the old content or the new."""

import errno
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PRIVATE = 0o600
USUAL = 0o666  # Less the umask.

_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr)|/(?:dev|proc/self)/fd/(\d{1,6})")


def write(path: Path, data: bytes, mode: int = USUAL) -> None:
    """The file is on the disk when this returns. `mode` is for one that is new."""
    with staged(path, data, mode) as temporary:
        commit(temporary, path)


def is_stream(path: Path) -> bool:
    """Whether it takes bytes without holding any that could be lost, as a pipe does."""
    return bool(_DESCRIPTOR.fullmatch(str(path))) or path.is_char_device() or path.is_fifo()


@contextmanager
def staged(path: Path, data: bytes, mode: int = USUAL) -> Iterator[Path]:
    """A synced file that is ready to take the path's place. It goes again unless committed."""
    old = _status(path)
    temporary = Path(os.path.realpath(path)).with_name(f".spellstack-{secrets.token_hex(8)}.tmp")
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, PRIVATE if old else mode)
    try:
        with os.fdopen(descriptor, "wb") as file:
            if old:
                with suppress(OSError):  # Only root can give a file away.
                    os.fchown(descriptor, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
                with suppress(PermissionError):  # Some file systems have no modes.
                    os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


def commit(temporary: Path, path: Path) -> None:
    temporary.replace(os.path.realpath(path))
    sync_folder(temporary.parent)


def make_folder(folder: Path) -> None:
    """With its parents, so that it outlasts a power cut."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for each in missing:
        sync_folder(each.parent)


def sync_folder(folder: Path) -> None:
    """A name that is new in a folder outlasts a power cut only after this."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.EACCES):  # Not every folder can be synced.
            raise


def _status(path: Path) -> os.stat_result | None:
    """None if there is no file yet. A rename would replace a read-only one, so that is refused."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "it is a folder" if path.is_dir() else "it is not a plain file")
    if not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")
    return status


def write_stream(path: Path, data: bytes) -> None:
    """A descriptor is not opened afresh, which would empty a file that the shell sent it to."""
    sys.stdout.flush()
    if named := _DESCRIPTOR.fullmatch(str(path)):
        descriptor = os.dup(getattr(sys, named[1]).fileno() if named[1] else int(named[2]))
    else:
        descriptor = os.open(path, os.O_WRONLY)
    with os.fdopen(descriptor, "wb") as stream:
        stream.write(data)
