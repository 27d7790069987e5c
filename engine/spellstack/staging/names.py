"""What a scenario can name in a game: values, zones, places and cards."""

from collections.abc import Iterator, Mapping
from typing import Any

from spellstack.cardfile.catalogue import Catalogue
from spellstack.effects.rules import CardRules
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import STRICT, Diagnostics
from spellstack.effects.syntax.shapes import CardError, Field, Path, Shape, card_error
from spellstack.kernel.definitions import Value, Zone
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.refs import PLAY
from spellstack.kernel.world import World
from spellstack.loading.definition import Definition
from spellstack.text import normal, quoted, unknown
from spellstack_wire.views import Spot, Tile

CARD = Field(str | dict[str, Any], 'a card id, or an object with "card"', required=False)
CARDS = Field(list[str | dict[str, Any]], "a list of card ids or objects", required=False)
PLACE = Field(shapes.COUNT.type | str, 'a number, or on a map a name such as "F7"', required=False)


def player_fields(definition: Definition, pile: Field) -> dict[str, Field]:
    """What both `given` and `expect` can say of a player. `pile` is what each zone takes.

    A value such as "metals.iron" is written inside an object: {"metals": {"iron": 3}}.
    """
    fields = {"counters": shapes.COUNTS.optional()}
    for value in definition.rules.values:
        group, dot, _ = value.name.partition(".")
        if not value.per_turn:
            fields[group] = (shapes.OBJECT if dot else shapes.INTEGER).optional()
    if definition.traits.pawn_section:
        fields["at"] = shapes.WORD.optional()
    fields |= dict.fromkeys(player_zones(definition.rules), pile)
    return fields | dict.fromkeys(fixed_sections(definition), CARD)


def values_in(
    rules: CardRules, raw: Mapping[str, Any], path: Path, diagnostics: Diagnostics = STRICT
) -> Iterator[tuple[Value, int]]:
    """An empty group, as in "metals": {}, means none of any."""
    for value in rules.values:
        group, _, member = value.name.partition(".")
        if value.per_turn or group not in raw:
            continue
        if not member:
            yield value, raw[group]
            continue
        members = [v.name.partition(".")[2] for v in rules.values if v.name.startswith(f"{group}.")]
        shape = Shape(dict.fromkeys(members, shapes.COUNT.optional()))
        counts = diagnostics.check(shape, raw[group], (*path, group))
        if member in counts or not counts:
            yield value, counts.get(member, 0)


def player_zones(rules: CardRules) -> dict[str, Zone]:
    return {zone.name: zone for zone in rules.zones if zone is rules.play_zone or not zone.shared}


def common_zones(definition: Definition) -> dict[str, Zone]:
    """Those whose cards are nobody's."""
    zones = definition.rules.zones if definition.traits.shares_cards else []
    return {zone.name: zone for zone in zones if zone.shared and zone.first_pile > PLAY}


def extension_field(definition: Definition) -> dict[str, Field]:
    extension = definition.traits.scenario_extension
    return {} if extension is None else {extension.key: extension.field}


def place_named(world: World, word: int | str, path: Path) -> int:
    """A number, or on a board a name such as "F7"."""
    board = world.rules.board(world.config)
    if board is None:
        if isinstance(word, str):
            raise shapes.mismatch(shapes.COUNT, word, path)
        return word
    places: tuple[Spot | Tile, ...] = (*board.spots, *board.tiles)
    for spot in places:
        if word == spot.place or normal(str(word)) == normal(spot.name):
            return spot.place
    if board.tiles:
        raise CardError(path, unknown("place", str(word), [normal(spot.name) for spot in places]))
    span = f"{board.spots[0].name} to {board.spots[-1].name}"
    raise CardError(path, f"the map has no {quoted(word)}: its places go from {span}")


def fixed_sections(definition: Definition) -> list[str]:
    """The sections of the scenario deck that are one card in play, such as the Metamancer."""
    return [
        name for name, cards in definition.traits.scenario_deck.items() if sum(cards.values()) == 1
    ]


def listed_cards(definition: Definition, world: World, zone: Zone, seat: int = 0) -> list[Obj]:
    """A pile as a scenario lists it: top first, and in play a seat's cards but its fixed ones."""
    cards = world.cards(zone, seat)
    if zone is definition.rules.play_zone:
        fixed = fixed_sections(definition)
        cards = [o for o in cards if o.controller == seat and o.card.info.type not in fixed]
    return cards[::-1] if zone.arranged else cards


def card_named(
    catalogue: Catalogue, word: str, path: Path, diagnostics: Diagnostics
) -> Card | None:
    if normal(word) in catalogue.unusable:
        message = f"{normal(word)} is broken, or can bring in a card that is"
        diagnostics.add(card_error(path, message, shapes.UNKNOWN_WORD, normal(word)))
        return None
    card_id = diagnostics.key_of(catalogue.cards, "card", word, path)
    return catalogue.cards[card_id].card if card_id and card_id not in catalogue.unusable else None
