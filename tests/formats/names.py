"""The names inside the engine on which users' files depend, though no page lists them."""

from spellstack.games.metamancers.definitions import METAL_NAMES
from spellstack.kernel.turns import NEXT_TURN_OF


def in_saved_states(definition, catalogue):
    """All that a saved state of a game with those cards can name, and what its numbers mean."""
    rules = definition.rules
    tables = {
        "zone": [zone.name for zone in rules.zones],
        "value": [value.name for value in rules.values],
        "stat": [stat.name for stat in rules.stats],
        "flag": rules.flags,
        "event": rules.events,
        "option": [setting.name for setting in rules.settings],
        "step": [f"{step.name} {way}" for step in rules.steps for way in step.exits],
        "duration": [*definition.vocabulary.durations.values(), *NEXT_TURN_OF],
        "damage": [f"{kind} is {mask}" for kind, mask in rules.damage_kinds.items()],
        "metal": [f"{metal} is {at}" for at, metal in enumerate(METAL_NAMES)],
        "rules": _in_programs(rules.programs),
    }
    for card_id, entry in catalogue.cards.items():
        tables[f"card {card_id}"] = _in_programs(entry.card.programs)
    return {f"{table}: {name}" for table, names in tables.items() for name in names}


def _in_programs(programs):
    for path, program in programs.items():
        yield f"program {path!r}"
        yield from (f"program {path!r} at {op.path}" for op in program.ops)
        yield from (f"local {name}" for name in program.locals.names)


def in_decks(definition):
    """A user's deck names built-in cards, and a user's command built-in decks."""
    catalogue = definition.catalogue
    cards = {f"card {card_id}: {entry.card.name}" for card_id, entry in catalogue.cards.items()}
    return cards | {f"deck {deck_id}" for deck_id in catalogue.decks}


def reserved(definition):
    """The words that an author may not take for a keyword, or as a name in a card."""
    vocabulary = definition.vocabulary
    keywords = {f"keyword {word}" for word in vocabulary.keywords}
    return keywords | {f"selector {word}" for word in vocabulary.selectors}
