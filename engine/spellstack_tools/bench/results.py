"""What a run of the benchmarks found. As JSON this is a lasting format: see `VERSION`."""

import os
import platform
import statistics
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Struct

import spellstack
from spellstack.cardfile.textfile import read_text
from spellstack.kernel.versions import check_format

VERSION = 1

Rate = Annotated[float, msgspec.Meta(gt=0)]


class Cost(Struct, frozen=True):
    """One line of a profile."""

    share: float
    phase: str
    card: str
    what: str


class Case(Struct, frozen=True, kw_only=True):
    """What tells a figure from the others of its run."""

    name: str
    depth: int | None = None
    size: int | None = None
    always_ask: bool = False
    sync: bool = False  # It waited for a journal to reach the disk.

    @property
    def label(self) -> str:
        depth = "" if self.depth is None else f", depth {self.depth:,}"
        return self.series.replace(self.name, self.name + depth, 1)

    @property
    def series(self) -> str:
        """The label, but for its depth."""
        size = f", size {self.size:,}" if self.size else ""
        return self.name + size + ", always_ask" * self.always_ask + ", synced" * self.sync


class Subject(Case, frozen=True, kw_only=True):
    """What is known of a figure before it is measured."""

    digest: str | None = None  # Of what was played. Only the peers and "duel" have none.
    unit: str  # What the rates count, in the plural.
    units_per_run: int | None = None  # Of a scenario.


class Figure(Subject, frozen=True, kw_only=True):
    rate: Rate  # For each second: the median of `round_rates`.
    spread: float  # Of the middle half of `round_rates`, as a share of `rate`.
    round_rates: tuple[Rate, ...]
    peer: str | None = None
    ratio: Rate | None = None  # The median of each round's rate over the peer's in that round.
    other_rates: dict[str, float] = {}  # What else got done in a second: "games" and "plays".
    phase_microseconds: dict[str, float] = {}  # Those of one unit, shared out.
    profile: tuple[Cost, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def microseconds(self) -> float:
        return 1e6 / self.rate


class StateSize(Struct, frozen=True):
    """What a state in mid-game holds, besides what all states of its game share."""

    game: str
    median_bytes: int
    largest_bytes: int


class Machine(Struct, frozen=True):
    spellstack: str
    compiled: bool
    python: str
    system: str
    processor: str
    cores: int

    def __str__(self) -> str:
        build = "compiled" if self.compiled else "plain Python"
        return (
            f"Spellstack {self.spellstack} ({build}), {self.python}, {self.system}, "
            f"{self.processor}, cores: {self.cores}"
        )


class _Header(Struct, frozen=True):
    bench: int  # The format's version.


class Run(_Header, frozen=True):
    machine: Machine
    figures: tuple[Figure, ...]
    state_sizes: tuple[StateSize, ...] = ()
    skipped: tuple[str, ...] = ()  # Scenarios that have nothing to time, each with the reason.

    @property
    def own_figures(self) -> list[Figure]:
        """All but those of the peers."""
        peers = {figure.peer for figure in self.figures}
        return [figure for figure in self.figures if figure.digest or figure.name not in peers]


def paired_ratio(own: tuple[float, ...], other: tuple[float, ...]) -> float:
    return statistics.median(a / b for a, b in zip(own, other, strict=True))


def this_machine() -> Machine:
    return Machine(
        spellstack=spellstack.__version__,
        compiled=spellstack.COMPILED,
        python=f"{platform.python_implementation()} {platform.python_version()}",
        system=f"{platform.system()} {platform.machine()}",
        processor=_processor(),
        cores=os.cpu_count() or 1,
    )


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    for line in listing.read_text().splitlines() if listing.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or "an unknown processor"


def dumps(run: Run) -> bytes:
    return msgspec.json.format(msgspec.json.encode(run), indent=1) + b"\n"


def read(path: Path) -> Run:
    try:
        text = read_text(path)  # A shell's ">" may have written UTF-16.
        check_format(str(path), msgspec.json.decode(text, type=_Header).bench, VERSION)
        return msgspec.json.decode(text, type=Run)
    except spellstack.CardFileError as error:
        raise spellstack.FormatError(str(error)) from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise spellstack.FormatError(f"{path} is not a saved run of bench: {error}") from None
