"""Each game's observation spec: the names that get a feature, and the rows for its cards.

They are written out, not read from the engine, because trained policies depend on their order.
"""

from dataclasses import dataclass

from spellstack import SetupError

# Each version adds features after those of the one before. What an index means never changes.
VERSIONS = (0, 1)
MODES = 4

_METALS = ("gold", "silver", "iron", "copper", "platinum")
_SHARED_QUESTIONS = ("priority", "target", "choose", "discard", "sacrifice", "order", "may", "mode")


@dataclass(frozen=True, kw_only=True)
class ObservationSpec:
    """The numbers in each dict are units: a value is divided by its unit."""

    hand_rows: int
    play_rows: int  # For each side.
    stack_rows: int
    lanes: bool  # Whether a card's place in play decides its row.
    steps: tuple[str, ...]
    questions: tuple[str, ...]
    zones: dict[str, int]  # Each seat's own.
    discard_pile: str
    player_values: dict[str, int]
    types: tuple[str, ...]
    card_values: dict[str, int]
    toughness: str
    keywords: dict[str, int]  # Those that stay as printed.
    gainable_keywords: tuple[str, ...]  # In play, a card's tags say which of these it has.
    tags: tuple[str, ...]
    hand_verbs: tuple[str, ...]
    play_verbs: tuple[str, ...]  # Besides "activate".
    answers: dict[str, tuple[str, ...]]  # The values that these verbs pick among.
    draft_values: dict[str, int]  # Besides the mode and X.


def _numbers(first: int, last: int) -> tuple[str, ...]:
    return tuple(map(str, range(first, last + 1)))


_SHARED_ANSWERS = {"may": ("no", "yes"), "mode": _numbers(1, MODES), "x": _numbers(0, 15)}

_GAMES = {
    "metamancers": ObservationSpec(
        hand_rows=10,
        play_rows=16,
        stack_rows=6,
        lanes=False,
        steps=("setup", "stoke", "draw", "main", "end", "experience", "cleanup"),
        questions=(*_SHARED_QUESTIONS, "x", "start", "pay", "gain", "buy", "top", "bottom"),
        zones={"deck": 40, "hand": 8, "junkyard": 40, "purged": 8, "sideboard": 8, "talents": 8},
        discard_pile="junkyard",
        player_values={"health": 50, "xp": 8, **{f"metals.{metal}": 8 for metal in _METALS}},
        types=(
            *("creature", "spell", "active_spell", "resource", "artifact", "affix", "ember"),
            *("scenario", "lore", "quest", "talent", "metamancer", "crucible"),
        ),
        card_values={
            **dict.fromkeys(("attack", "health", "defense", "power", "xp"), 8),
            **{f"{use}.{metal}": 4 for use in ("cost", "melt") for metal in (*_METALS, "any")},
        },
        toughness="health",
        keywords={"prior": 1, "spellbound": 1, "unique": 1, "corrode": 4},
        gainable_keywords=(
            *("taunt", "lifesteal", "rebirth", "warden", "weapon_mastery", "indestructible"),
            "titan",
        ),
        tags=("token", "copy", "fused", "quenched", "recalled", "lent", "reborn", "attacking"),
        hand_verbs=("play", "melt"),
        play_verbs=("attack", "taunt"),
        answers={**_SHARED_ANSWERS, "pay": _METALS, "gain": _METALS, "choose": _METALS},
        draft_values={f"{use}.{m}": 4 for use in ("pay", "gain", "transmute") for m in _METALS},
    ),
    "astral": ObservationSpec(
        hand_rows=8,
        play_rows=6,
        stack_rows=4,
        lanes=True,
        steps=("setup", "start", "main", "attack", "end", "cleanup"),
        questions=(*_SHARED_QUESTIONS, "x", "place"),
        zones={"deck": 40, "hand": 8, "graveyard": 40},
        discard_pile="graveyard",
        player_values={"life": 40, "power": 8, "mana": 8},
        types=("creature", "spell"),
        card_values={"attack": 8, "life": 16, "cost": 8},
        toughness="life",
        keywords=dict.fromkeys(("plated", "mending", "barbed", "reaping"), 4),
        gainable_keywords=(),
        tags=("token", "copy", "waiting"),
        hand_verbs=("play", "sacrifice"),
        play_verbs=(),
        answers={**_SHARED_ANSWERS, "place": _numbers(1, 6)},
        draft_values={"slot": 6},
    ),
}


def spec_of(game: str) -> ObservationSpec:
    if game not in _GAMES:
        raise SetupError(f"learning covers only the duels, {' and '.join(_GAMES)}, and not {game}")
    return _GAMES[game]
