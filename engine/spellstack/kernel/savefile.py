"""The format of a saved state. It names things and never numbers them, to outlive the compiler.

A seat is "p1", an object is "play#17" or "p2.hand#5", and nobody is "". This module stays
uncompiled, because mypyc turns off msgspec's validation.
"""

from hashlib import blake2b
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Raw, Struct

from spellstack.kernel.data import Setup
from spellstack.kernel.errors import FormatError
from spellstack.kernel.refs import MAX_AMOUNT
from spellstack.kernel.versions import check_format
from spellstack_wire.views import Outcome

FORMAT = 2  # It only adds fields, so format 1 is read as it is.
KIND = "spellstack state"
MAX_COUNT = 1 << 48  # A serial must fit in 64 bits together with its pile and a verb.

Amount = Annotated[int, msgspec.Meta(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_COUNT)]
Number = Annotated[int, msgspec.Meta(ge=-MAX_COUNT, le=MAX_COUNT)]
Roll = Annotated[int, msgspec.Meta(ge=1, le=MAX_AMOUNT)]
Word = Annotated[int, msgspec.Meta(ge=0, lt=1 << 32)]


class Saved(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The settings that all these structs share."""


class SavedEvent(Saved):
    kind: str
    seat: str = ""
    subject: str = ""
    source: str = ""
    target: str = ""
    amount: Number = 0
    details: list[Number] = []
    word: str = ""


class SavedFrame(Saved):
    card: str
    program: str
    at: str  # The path of the effect that it runs next.
    controller: str = ""
    source: str = ""
    item: str = ""
    event: SavedEvent | None = None
    things: dict[str, list[str]] = {}
    numbers: dict[str, list[Number]] = {}
    moves: list[tuple[str, str]] = []  # The cards that it follows, as they were and as they are.
    terms: "SavedFrame | None" = None


class SavedCarried(Saved):
    frame: SavedFrame
    stamp: Count
    seen: Literal["secret", "on card", "in hand"]
    until: str = ""


class SavedTraits(Saved):
    """Of a card that has gained or lost some."""

    types: Count
    stats: list[str]
    subtypes: list[str]
    keywords: list[str]
    blank: bool = False
    abilities: list[SavedFrame] = []


class SavedAltered(Saved):
    printed: str
    face: str = ""
    told: list[str] = []
    under: "SavedObject | None" = None
    effects: list[SavedCarried] = []
    open_counters: dict[str, Number] = {}
    lost_at: Count = 0
    traits: SavedTraits | None = None


class SavedObject(Saved):
    ref: str
    card: str
    owner: str
    home: str
    controller: str | None = None  # When it is not the owner.
    known_to: list[str] | None = None  # When that is not just those who see its pile.
    flags: list[str] = []
    damage: Amount = 0
    place: Amount | None = None
    host: str = ""
    counters: dict[str, Number] = {}
    frame: SavedFrame | None = None
    last_stats: dict[str, Number] | None = None
    altered: SavedAltered | None = None


class SavedHook(Saved):
    stamp: Count
    holder: str
    frame: SavedFrame
    until: str = ""


class SavedRun(Saved):
    """The choices since the last play: see `loop_guard.py`."""

    length: Number
    height: Count | None = None
    habits: dict[str, Count] = {}


class Position(Saved):
    turn: Count
    step: str
    exit: str
    active: str
    chance: tuple[Word, Word, Word, Word]
    serials: Count
    stamps: Count
    values: list[dict[str, Amount]]
    objects: list[SavedObject]
    priority: str = ""
    first_to_pass: str = ""
    asked: str = ""
    out: list[str] = []
    departed: list[SavedObject] = []
    resolved: list[SavedObject] = []
    hooks: list[SavedHook] = []
    used: list[Number] = []
    frames: list[SavedFrame] = []
    waiting: list[SavedFrame] = []
    suspects: list[str] | None = None  # None when no state check is due.
    fixed_rolls: list[Roll] | None = None
    layout: list[Amount] = []
    work: Count = 0
    run: SavedRun | None = None
    outcome: Outcome | None = None
    counters: dict[str, Amount] = {}  # The players', as in "p1.poison".
    history: list[tuple[Count, SavedEvent]] = []  # Each with its turn.
    entering: list[str] = []
    suppressed: list[Count] = []


class _Header(Struct):
    kind: str
    format: int


class _File(_Header):
    checksum: str
    setup: Raw
    position: Raw


def _hash(*parts: Any) -> str:
    return blake2b(b"".join(parts), digest_size=16).hexdigest()


def digest(position: Position) -> str:
    # Neither a faster search nor a reworded ending may change a digest.
    outcome = position.outcome and msgspec.structs.replace(position.outcome, detail="")
    bare = msgspec.structs.replace(position, work=0, run=None, outcome=outcome)
    return _hash(msgspec.json.encode(bare, order="deterministic"))


def pack(setup: Setup, position: Position) -> bytes:
    parts = msgspec.json.encode(setup), msgspec.json.encode(position, order="deterministic")
    return msgspec.json.encode(_File(KIND, FORMAT, _hash(*parts), Raw(parts[0]), Raw(parts[1])))


def unpack(data: bytes | str) -> tuple[Setup, Position]:
    try:
        header = msgspec.json.decode(data, type=_Header)
        if header.kind != KIND:
            raise FormatError(f"this is not a saved state: its kind is {header.kind!r}")
        check_format("this saved state", header.format, FORMAT)
        file = msgspec.json.decode(data, type=_File)
        if _hash(file.setup, file.position) != file.checksum:
            raise FormatError("this saved state is damaged: its checksum does not match")
        setup = msgspec.json.decode(file.setup, type=Setup)
        return setup, msgspec.json.decode(file.position, type=Position)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise FormatError(f"this is not a saved state, or it is damaged: {error}") from None
