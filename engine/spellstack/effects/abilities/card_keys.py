"""The keys of a card that give it other ways to be played, or counters of its own."""

from typing import Final, final

from spellstack.effects.abilities.permissions import ALTERNATIVE, ShowWay, read_alternative
from spellstack.effects.abilities.prices import Requirement
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import counted, spoken
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Costs
from spellstack.effects.syntax.shapes import Field
from spellstack.kernel import needs
from spellstack.kernel.objects import Card
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Frame
from spellstack.kernel.world import World
from spellstack.text import normal

WAYS: Final[dict[str, Field]] = {
    "alternatives": shapes.OBJECTS.of(ALTERNATIVE).optional(
        "Other terms on which it may be played: another cost, zone or time."
    ),
    "faces": shapes.WORDS.optional("The ids of other cards that it may be played as."),
    "face_down": shapes.WORD.optional(
        "The id of a card that it may be played as, at that card's cost, without being shown."
    ),
    "only_face_down": shapes.FLAG.optional("It cannot be played face up."),
    "one_face_down": shapes.FLAG.optional("A player cannot play it face down beside a copy."),
}
KEEPS: Final[dict[str, Field]] = {
    "keeps": shapes.WORDS.optional("The counters that stay on it from zone to zone.")
}
COUNTERS: Final[dict[str, Field]] = {
    "counters": shapes.COUNTS.optional("Those that it enters play with.")
}


@final
class NotFaceUp(Requirement):
    def possible(self, world: World, frame: Frame) -> bool:
        return False

    def obstacle(self, world: World, frame: Frame) -> str:
        return "it cannot be played face up"


def read_ways(node: Node, card: Card, costs: Costs) -> list[str]:
    """Reads the keys of `WAYS`, between the card's cost and its effects. Returns their text."""
    items = node.get("alternatives", []).items()
    read = [item.attempt(read_alternative) for item in items]
    alternatives = [each for each in read if each is not None]
    card.alternatives = [*alternatives]
    if any(each.name_slot >= 0 for each in alternatives):
        costs.add(ShowWay(alternatives), "")
    lines = [each.text for each in alternatives]
    names = node.symbols.card_names
    card.faces = [_playable_id(item) for item in node.get("faces", []).items()]
    if card.faces:
        lines.append(f"You may play this as {listed([names[face] for face in card.faces], 'or')}.")
    if node.has("face_down"):
        card.cover = _playable_id(node["face_down"], True)
        opening = "Play this only" if node.flag("only_face_down") else "You may play this"
        lines.append(f"{opening} face down as {names[card.cover]}, at that card's cost.")
    if node.flag("only_face_down"):
        costs.late.insert(0, NotFaceUp("face up"))
        if not card.cover:
            node["only_face_down"].report('"face_down" is missing: it says what it is played as')
    card.is_one_face_down = node.flag("one_face_down")
    if card.is_one_face_down:
        lines.append("You cannot play it face down while you control a face-down copy of it.")
    if card.faces or card.cover:
        node.scope.card.needs.features |= needs.PERMISSIONS | needs.LAYERS
    return lines


def _playable_id(node: Node, must_stay: bool = False) -> str:
    card = node.card_id()
    card_type = node.vocabulary.types.get(node.symbols.card_types[card])
    if card == node.scope.card.id:
        node.reject("expected another card than this one")
    elif card_type is not None and not card_type.playable:
        node.reject(f"a {card_type.name} cannot be played")
    elif card_type is not None and must_stay and not card_type.permanent:
        node.reject(f"a {card_type.name} is never in play, so it cannot cover a card there")
    return card


def read_counters(node: Node, card: Card) -> list[str]:
    """Reads the keys of `KEEPS` and `COUNTERS`. Returns their text."""
    lines: list[str] = []
    given = node.get("counters", {}).value
    card.counters = {normal(name): count for name, count in given.items() if count}
    if card.counters:
        each = [counted(count, f"{spoken(name)} counter") for name, count in card.counters.items()]
        lines.append(f"It enters play with {listed(each)}.")
    kept = [item.word() for item in node.get("keeps", []).items()]
    for item in node.get("keeps", []).items():
        item.note(notes.USES_COUNTER, item.word())
    card.kept_counters = frozenset(kept)
    if kept:
        node.scope.card.needs.features |= needs.ALTERATIONS
        counters = f"{listed([spoken(name) for name in kept])} counters"
        lines.append(f"It keeps its {counters} as it changes zones.")
    return lines
