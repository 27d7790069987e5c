"""What a server keeps of its games. `sqlite_journal.py` keeps it through a restart."""

from collections import defaultdict
from collections.abc import Iterator

from spellstack.replay.packed import PackedReplay
from spellstack.server.errors import ApiError, Reason
from spellstack.server.records import Ending, JournalRecord


class Journal:
    """This one lives in memory, where nothing is ever restored, and so it keeps no records."""

    keeps_records = False

    def __init__(self) -> None:
        self.failure: str | None = None  # Why the last commit failed.
        self.losses: list[str] = []  # What was found to be damaged or missing, for people.
        self.unfinished: list[str] = []  # The codes of the tables to restore.
        self._seats: dict[bytes, tuple[str, int]] = {}
        self._keys = defaultdict[str, list[tuple[bytes, int]]](list)
        self._finished: dict[str, tuple[Ending, PackedReplay]] = {}

    def close(self) -> None:
        self.commit()

    # Writing

    def append(self, code: str, number: int, record: JournalRecord) -> None:
        """A table's records count from 0."""

    def add_seat(self, key: bytes, code: str, seat: int) -> None:
        self._seats[key] = (code, seat)
        self._keys[code].append((key, seat))

    def finish(self, code: str, ending: Ending, replay: PackedReplay, keep: int) -> None:
        """Replaces a table's records with its replay, and forgets all but the last `keep`."""
        self._finished[code] = (ending, replay)
        while len(self._finished) > keep:
            del self._finished[oldest := next(iter(self._finished))]
            for key, _ in self._keys.pop(oldest, ()):
                self._seats.pop(key, None)

    def deactivate(self, code: str) -> None:
        """The table will not be restored. Any records that it has are left as they are."""

    def commit(self) -> None:
        """Raises ApiError. All that was written then stays pending, and it can be tried again."""

    async def commit_with_retry(self) -> None:
        """Waits for another program to release its lock, without blocking the event loop."""

    # Reading

    def records(self, code: str) -> Iterator[JournalRecord]:
        """A table's records in order. Raises FormatError at the first that is damaged or lost."""
        return iter(())

    def keys(self, code: str) -> list[tuple[bytes, int]]:
        return self._keys.get(code, [])

    def seat(self, key: bytes) -> tuple[str, int] | None:
        """The code and the seat that belong to a token's hash."""
        return self._seats.get(key)

    def finished(self, code: str) -> tuple[Ending, PackedReplay] | None:
        return self._finished.get(code)


def damaged(code: str) -> ApiError:
    return ApiError(Reason.DAMAGED, f"the server's record of table {code} is damaged")
