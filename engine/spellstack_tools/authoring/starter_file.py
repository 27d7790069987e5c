"""An author's first card file: a card, a scenario and a deck that pass at once."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import FORMAT, CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.metadata import metadata_of
from spellstack.kernel.errors import SetupError
from spellstack.loading.definition import Definition
from spellstack.testing.scenarios.scenario import scenarios_in
from spellstack_clients.text.terminal import warn
from spellstack_tools.authoring.schema import schema_text
from spellstack_tools.files import file_kinds, outputs
from spellstack_tools.output.json_writer import pretty
from spellstack_wire.views import Deck

# A card file in a game's folder. It is not named .json, or its card would pass for a built-in one.
TEMPLATE = "starter.template"
CARD = "my_card"
COPIES = 4

Json = dict[str, Any]


def write_starter(definition: Definition, folder: Path) -> tuple[Path, Path, str]:
    """Gives the card file, the schema beside it, and the name of the card."""
    cards, schema = folder / "cards.json", folder / f"{definition.name}.schema.json"
    if os.path.lexists(cards):
        raise SetupError(f"{cards} is there already, and is left as it is: name another folder")
    starter = {"$schema": schema.name, **starter_for(definition)}
    outputs.make_folder(folder)
    if os.path.lexists(schema):
        warn(f"{schema} is there already, and is left as it is.")
    else:
        outputs.save(schema, file_kinds.NEW, schema_text(definition).encode())
    outputs.save(cards, file_kinds.NEW, pretty(starter).encode())
    return cards, schema, starter["cards"][0]["name"]


def starter_for(definition: Definition) -> Json:
    """The game's own, or else one that is made from a card of its default deck."""
    if (template := definition.folder / TEMPLATE).is_file():
        return dict(CardFile.read(template).source.value)
    for starter in _derived(definition):
        if _passes(definition, starter):
            return starter
    raise SetupError(f"no starter can be made from {definition.name}'s cards: it needs {template}")


def _rules_of(definition: Definition, card: str) -> Json:
    """Its picture would be missing from the new folder, and its wording would soon be wrong."""
    entry, types = definition.catalogue.cards[card], definition.catalogue.vocabulary.types
    left_out = metadata_of(entry.raw, types[entry.card.info.type])
    return {key: value for key, value in entry.raw.items() if key not in left_out}


def _derived(definition: Definition) -> Iterator[Json]:
    """The best first: a card that can simply be played, in as many copies as a deck may hold."""
    deck = definition.catalogue.decks[definition.default_decks[0]]
    section = max(deck.sections, key=lambda name: sum(deck.sections[name].values()))
    for copies in range(COPIES, 0, -1):
        for scenario in _scenarios(definition.rules.hand.name):
            for model, _ in Counter(deck.sections[section]).most_common():
                card = _rules_of(definition, model) | {"id": CARD, "name": "My Card"}
                yield {
                    "format": FORMAT,
                    "game": definition.name,
                    "cards": [card],
                    "scenarios": [scenario],
                    "decks": [_deck_with_card(deck, section, model, copies)],
                }


def _scenarios(hand: str) -> Iterator[Json]:
    given = {"p1": {hand: [CARD]}}
    for play in (f"p1 play {CARD} at p2", f"p1 play {CARD}"):
        steps = [play, "settle", {"expect": {"p1": {hand: 0}}}]
        yield {"name": "it can be played", "given": given, "steps": steps}
    yield {"name": "it can be held", "given": given, "steps": [{"expect": given}]}


def _deck_with_card(deck: Deck, section: str, model: str, copies: int) -> Json:
    """The new card takes the place of its model, and of others until the size is as it was."""
    others = Counter(deck.sections[section])
    size = others.total()
    del others[model]
    if others.total() + copies < size:
        others[model] = size - others.total() - copies
    while others and others.total() + copies > size:
        others -= Counter([others.most_common(1)[0][0]])
    return {"id": "my_deck", "name": "My Deck", **deck.sections, section: {CARD: copies, **others}}


def _passes(definition: Definition, starter: Json) -> bool:
    file = CardFile(JsonFile("the starter", json.dumps(starter)))
    catalogue = load_cards(definition.catalogue, [file])
    scenarios = scenarios_in(definition, catalogue, file)
    return not catalogue.problems and all(scenario.run() is None for scenario in scenarios)
