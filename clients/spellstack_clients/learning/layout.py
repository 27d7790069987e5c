"""What each index of an observation, and each action, stands for."""

from dataclasses import dataclass

from spellstack_clients.learning.definitions import Terms, terms_of

CEILING = 4.0  # No feature is higher, and none is below 0.
EXTRA_ROWS = 8
ABILITIES = ("1", "2")  # Those of a card in play that have actions of their own.
SIDES = ("me", "opponent")


@dataclass(frozen=True, repr=False, kw_only=True)
class Layout:
    """The names of an environment's numbers, each at its index.

    An observation starts with a table of cards, `rows` by `columns`.
    """

    features: tuple[str, ...]
    actions: tuple[str, ...]
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    pool: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Layout: {len(self.features)} features, {len(self.actions)} actions>"


def lay_out(game: str, pool: tuple[str, ...]) -> tuple[Layout, list[int]]:
    """The layout, and each feature's unit."""
    terms = terms_of(game)
    hand, stack = numbered("hand", terms.hand_rows), numbered("stack", terms.stack_rows)
    mine, theirs = numbered("mine", terms.play_rows), numbered("theirs", terms.play_rows)
    extras = numbered("extra", EXTRA_ROWS)
    rows = (*hand, *mine, *theirs, *stack, *extras, "source", *(f"{s}.top" for s in SIDES))
    columns = _columns(terms, len(pool), len(rows))
    units = {f"{row}.{column}": unit for row in rows for column, unit in columns.items()}
    units |= _scalars(terms)
    for side in SIDES:
        for pile in ("hand", "play", terms.discard_pile, "decklist"):
            units |= {f"{side}.{pile}.cards.{card}": 4 for card in pool}
    actions = (
        "pass",
        "done",
        *(f"{verb} {row}" for verb in terms.hand_verbs for row in hand),
        *(f"{verb} {row}" for verb in terms.play_verbs for row in mine),
        *(f"activate {row} {ability}" for ability in ABILITIES for row in mine),
        *(f"pick {thing}" for thing in (*SIDES, *hand, *mine, *theirs, *stack)),
        *(f"{verb} {value}" for verb, values in terms.answers.items() for value in values),
        *(f"take {row}" for row in extras),
        "more",
    )
    layout = Layout(
        features=tuple(units), actions=actions, rows=rows, columns=tuple(columns), pool=pool
    )
    return layout, list(units.values())


def numbered(name: str, count: int) -> list[str]:
    return [f"{name}.{number}" for number in range(1, count + 1)]


def _flags(prefix: str, *names: str) -> dict[str, int]:
    return {prefix + name: 1 for name in names}


def _columns(terms: Terms, pool_size: int, row_count: int) -> dict[str, int]:
    return {
        **_flags("", "present", "mine"),
        "copies": 4,
        **_flags("id.", *map(str, range(pool_size.bit_length()))),
        **_flags("type.", *terms.types),
        **terms.card_values,
        f"printed_{terms.toughness}": terms.card_values[terms.toughness],
        **terms.keywords,
        **_flags("", *terms.gainable_keywords, *terms.tags, "ability"),
        "counters": 8,
        "place": 6,
        **_flags("in.", "play", "stack", "hand", "deck", terms.discard_pile),
        **_flags("aim.", *SIDES, "mine", "theirs"),
        "aim.row": row_count,
        "aimed_at": 4,
        "asking": 1,
        **_flags("can.", *terms.hand_verbs, *terms.play_verbs, "activate", "pick"),
        **_flags("offer.", "harm", "help", "mine", "theirs"),
        "offer.number": 16,
    }


def _scalars(terms: Terms) -> dict[str, int]:
    units = {
        "turn": 50,
        **_flags("", "my_turn", "my_priority"),
        **_flags("step.", *terms.steps),
        **_flags("question.", *terms.questions, "drafting", "harm", "help"),
        "question.page": 8,
        "question.pages_left": 8,
        "stack.size": 8,
    }
    for side in SIDES:
        units |= {f"{side}.{name}": unit for name, unit in terms.player_values.items()}
        units |= {f"{side}.{zone}.size": unit for zone, unit in terms.zones.items()}
        units[f"{side}.play.size"] = terms.play_rows
    return units
