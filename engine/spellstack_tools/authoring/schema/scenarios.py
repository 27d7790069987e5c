"""The schema of a scenario. Wherever one has a number, a formula such as "=depth" will do."""

from spellstack.kernel.refs import seat_name
from spellstack.loading.definition import Definition
from spellstack.staging import given, names, spec
from spellstack_tools.authoring.schema.writer import (
    Schema,
    Writer,
    by_type,
    closed,
    described,
    has,
    list_of,
    map_of,
    ref,
    suggesting,
    unexplained,
)

_WORD: Schema = {"type": "string"}
_WORDS: Schema = {"type": ["string", "array"], "items": _WORD}
_FLAG: Schema = {"type": "boolean"}
_WORD_OR_NUMBER: Schema = {"type": ["integer", "string"]}
_NUMBER = ref("number_or_formula")
_ONLY_GIVEN = {
    "x": described(_NUMBER, "The X that it was played for."),
    "mode": described(
        by_type(array=list_of(_NUMBER), integer=_NUMBER, string=_NUMBER),
        "The mode or modes that it was played in, from 1.",
    ),
    "from": described(_WORD, "The zone that it started the game in, if not the deck."),
}
_ONLY_EXPECTED = {
    "zone": described(_WORD, "Where it is."),
    "printed": described(_WORD, "The id of the card that it really is."),
    "altered": described(_FLAG, "Whether it is not as printed."),
    "keywords": described(_WORDS, "All the keywords that it has now."),
    "types": described(_WORDS, "All the types that it has now."),
    "subtypes": described(_WORDS, "All the subtypes that it has now."),
    "why_not": described(_WORD, 'A card or some words in why it cannot be used, or "none".'),
}
_WAITS = {
    "resolve": "All pass until one item has resolved.",
    "settle": "All pass until the stack is empty or the game is over.",
    "next turn": "All pass until the next turn's main phase.",
}


def define_scenario(writer: Writer, definition: Definition) -> None:
    formula = {"pattern": "^=", "patternErrorMessage": 'Expected a number, or "=" and a formula.'}
    writer.parts.update(
        number_or_formula={"type": ["integer", "string"], **formula},
        scenario=writer.object(spec.SHAPE.fields),
        game_options=_options(definition),
        given_card=by_type(string=_WORD, object=closed(_card(definition) | _ONLY_GIVEN, ["card"])),
        given=_given(writer, definition),
        expected_card=_expected_card(definition),
        expectation=_expectation(writer, definition),
        step=_step(writer, definition),
    )


def _options(definition: Definition) -> Schema:
    """Open, since these keys alone may be in any letter case."""
    value = {"type": ["integer", "boolean", "string"]}
    known = {each.name: described(value, each.about) for each in definition.rules.settings}
    return {**map_of(value), "properties": known}


def _word(about: str, *usual: str) -> Schema:
    return described(suggesting(unexplained(usual)), about)


def _seats(definition: Definition) -> list[str]:
    return [seat_name(seat) for seat in range(definition.rules.players[-1])]


def _card(definition: Definition) -> dict[str, Schema]:
    """What both `given` and `expect` can say of a card."""
    rules = definition.rules
    place = described(_NUMBER, "Its slot, in a game that has slots.")
    if definition.traits.pawn_section:
        place = described(_WORD_OR_NUMBER, "Where it is on the map, such as F7.")
    return {
        "card": described(_WORD, "Its id."),
        "count": described(_NUMBER, "How many of it there are."),
        "damage": described(_NUMBER, "The damage on it."),
        rules.toughness.name: described(_NUMBER, f"The {rules.toughness.name} that it has left."),
        "counters": described(map_of(_NUMBER), "A count for each name."),
        "controller": described(_WORD, "Who controls it, such as p2."),
        "owner": described(_WORD, "Who owns it, such as p2."),
        "host": described({"type": ["string", "null"]}, "What it is attached to."),
        "targets": described({"type": "array"}, "What it was aimed at, such as p2 or p2.CARD."),
        "place": place,
        **{flag: described(_FLAG, "Whether it has this mark.") for flag in rules.flags},
        "face_down": described({"type": ["boolean", "string"]}, "True, or the id of its cover."),
        "known_to": described(_WORDS, 'The players who know what it is, or "all".'),
        "paid": described(map_of(_NUMBER), "How often each of its named costs was paid."),
    }


def _expected_card(definition: Definition) -> Schema:
    stats = {
        stat.name: described(_FLAG, "Whether it has this keyword.")
        if stat.keyword
        else described(_NUMBER, f"Its {stat.name}, with all modifiers.")
        for stat in definition.rules.stats
    }
    return closed({**stats, **_card(definition), **_ONLY_EXPECTED})


def _player(definition: Definition, pile: Schema, fixed: Schema) -> Schema:
    keys = {"counters": described(map_of(_NUMBER), "The player's counters, by name.")}
    for value in definition.rules.values:
        group, _, member = value.name.partition(".")
        if value.per_turn:
            continue
        about = f"The player's {group}."
        keys.setdefault(group, described(closed({}) if member else _NUMBER, about))
        if member:
            keys[group]["properties"][member] = described(_NUMBER, f"The player's {member}.")
    for name, zone in names.player_zones(definition.rules).items():
        order = ", top first" if zone.arranged else ""
        keys[name] = described(pile, f"The player's cards in {name}{order}.")
    for name in names.fixed_sections(definition):
        keys[name] = described(by_type(string=_WORD, object=fixed), f"The player's {name}.")
    if definition.traits.pawn_section:
        keys["at"] = described(_WORD, "Where the player is on the map, such as F7.")
    return closed(keys)


def _shared(definition: Definition, pile: Schema) -> dict[str, Schema]:
    """The zones that are nobody's, and the game's own key."""
    keys = {
        name: described(pile, f"The cards in {name}{', top first' if zone.arranged else ''}.")
        for name, zone in names.common_zones(definition).items()
    }
    fields = names.extension_field(definition)
    return keys | {key: described({"type": "object"}, field.about) for key, field in fields.items()}


def _given(writer: Writer, definition: Definition) -> Schema:
    pile = list_of(ref("given_card"))
    fixed = writer.define("given_fixture", closed(_card(definition) | _ONLY_GIVEN))
    counts = described(map_of(_NUMBER), "A count for each card's id.")
    deck = closed(dict.fromkeys(definition.deck_sections, counts))
    player = writer.define("given_player", _player(definition, pile, fixed))
    keys = {
        **dict.fromkeys(_seats(definition), described(player, "This player's numbers and cards.")),
        **_shared(definition, pile),
        "step": described(_WORD, "The step that it starts in, with the step's own work done."),
        "stack": described(pile, "Cards that have been played, top first."),
        "turn": described(_NUMBER, f"The turn's number; {given.FIRST_TURN} by default."),
        "active": described(_WORD, "Whose turn it is; p1's by default."),
        "rolls": described(list_of(_NUMBER), "The next dice, coins (1 is heads) and random picks."),
        "seed": described(_WORD_OR_NUMBER, "For all other chance; 0 by default."),
        "chance": described(_WORD, "In place of `seed`: the generator's state, in 32 hex digits."),
        "arrivals": described(_WORDS, "Whose card came into play first, second and so on."),
        "decks": described(list_of(deck), "For a game from its very start: each player's deck."),
    }
    return closed(keys)


def _expectation(writer: Writer, definition: Definition) -> Schema:
    card, seats = ref("expected_card"), _seats(definition)
    cards = list_of(by_type(string=_WORD, object=card))
    pile = writer.define("expected_pile", by_type(array=cards, integer=_NUMBER, string=_NUMBER))
    expected = _player(definition, pile, card)
    expected["properties"] |= {
        n: described(_NUMBER, f"The player's {n}.") for n in definition.traits.derived_values
    }
    player = writer.define("expected_player", expected)
    kind = writer.define("happening", suggesting(unexplained(definition.vocabulary.events)))
    details = {
        "kind": described(kind, "The kind of event."),
        "seat": described(_WORD, "Who did it."),
        "card": described(_WORD, "The card or player that it is about."),
        "source": described(_WORD, "The card that caused it."),
        "amount": described(_NUMBER, "Its amount."),
        "text": described(_WORD, "How it is told."),
    }
    events = writer.define("happenings", list_of(by_type(string=kind, object=closed(details))))
    a_seat = described(player, "As in `given`. A zone is its cards, or its size.")
    sights = map_of(map_of(list_of(_WORD)))
    keys = {
        **dict.fromkeys(seats, a_seat),
        "outcome": _word("Who has won.", "none", "draw", *seats),
        "reason": _word(
            "Why the game is over.", "none", "defeat", "victory", "concession", "limit"
        ),
        "step": _word("The step of the turn.", *(step.name for step in definition.rules.steps)),
        "active": _word("Whose turn it is.", *seats),
        "priority": _word("Who has priority.", "none", *seats),
        "asked": _word("Who is being asked.", "none", *seats),
        "question": _word("The kind of question that is open.", "none", "priority", "target"),
        **_shared(definition, pile),
        "stack": described(pile, "Its cards, top first, or its size."),
        "turn": described(_NUMBER, "The turn's number."),
        "options": described(list_of(_WORD), "The text of every option."),
        "events": described(events, "These came in this order since the last `expect`."),
        "no_events": described(events, "None of these came since the last `expect`."),
        "sees": described(sights, "For each reader, what they know of piles."),
    }
    # Any other key names a card.
    return {**map_of(card), "properties": keys, "patternProperties": {r"^P\d$": player}}


def _step(writer: Writer, definition: Definition) -> Schema:
    verbs = ("pass", *definition.traits.priority_verbs, "choose", "accept")
    words = _WAITS | unexplained(f"until {step.name}" for step in definition.rules.steps)
    words |= unexplained(f"p1 {verb}" for verb in verbs)
    steps = list_of(ref("step"))
    forms = {
        "expect": described(ref("expectation"), "Checks the game, in only what it names."),
        "illegal": described(_WORD, "A play or an answer that the rules must forbid."),
        "repeat": described(_NUMBER, "Takes `steps` this many times."),
        "timed": described(steps, "Steps that `spellstack bench` times."),
    }
    companions = {
        "because": described(_WORD, "With `illegal`: a card or some words in the reason."),
        "steps": described(steps, "With `repeat`: the steps to take."),
        "per": described(_WORD, "With `timed`: the kind of event to count."),
    }
    structured = {
        **closed({**forms, **companions}),
        "oneOf": [has(key) for key in forms],
        "dependencies": {
            "repeat": ["steps"],
            "steps": ["repeat"],
            "per": ["timed"],
            "because": ["illegal"],
        },
    }
    text = {key: value for key, value in suggesting(words).items() if key != "maxLength"}
    return by_type(string=writer.define("step_text", text), object=structured)
