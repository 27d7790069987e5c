"""What a playtest reports, which is also its JSON."""

from msgspec import Struct

from spellstack_tools.arena.tally import WinRecord
from spellstack_tools.playtest.examples import EarlyWin
from spellstack_tools.playtest.verdicts import Reason, Verdict

FORMAT = 1


class Effect(Struct, frozen=True):
    """As a share of the score in an even match, with its 95% interval."""

    effect: float
    effect_low: float
    effect_high: float
    verdict: Verdict
    reason: Reason
    bot: str
    host: str | None
    partner: str | None


class Matchup(WinRecord, frozen=True):
    opponent: str


class DeckFigures(WinRecord, frozen=True):
    deck: str
    matchups: list[Matchup]
    verdict: Verdict | None  # None if it stands for the hosts of a card that is in no deck.


class Remedy(Struct, frozen=True):
    """`value` and `measured` are None if no value of the number was found to be fair."""

    number: str
    present: int
    value: int | None
    measured: Effect | None


class CardFigures(Struct, frozen=True):
    card: str
    name: str
    deck: str
    copies: int
    cost: int
    uses: dict[str, float]  # For each game.
    seldom_played: bool
    measured: Effect | None
    hosts: tuple[str, ...]
    suggestions: list[Remedy]


class Value(WinRecord, frozen=True):
    deck: str
    value: int
    is_present: bool
    measured: Effect | None


class Pair(Struct, frozen=True):
    cards: tuple[str, ...]
    measured: Effect
    replay: str | None


class Findings(Struct, frozen=True):
    """The command's JSON."""

    playtest: int
    engine: str
    game: str
    seed: str | None
    bots: list[str]
    confirming_bot: str | None
    games: int
    confirming_games: int
    tolerance: float
    decks: list[DeckFigures]
    cards: list[CardFigures]
    pairs: list[Pair]
    early_wins: list[EarlyWin]
    varied: str | None
    values: list[Value]
    first_player: WinRecord
    mean_turns: float
    turns: dict[int, int]  # How many games lasted so long.
    endings: dict[str, int]
    notes: list[str]
