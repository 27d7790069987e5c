"""The verb by which a player names a type, for a filter's "chosen_type" to find."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.selectors import YOU
from spellstack.effects.queries.targets import ChooseMode
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import Block, Effect
from spellstack.effects.verbs.define import NAME, verb
from spellstack.effects.verbs.picks import ClearLocal
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

NAMED: Final = EventKind("choose", "{seat} chooses {word} for {source}.")


@final
class AnnounceType(Op):
    def __init__(self, path: str, slot: i64, words: list[str]) -> None:
        super().__init__(path)
        self.slot = slot
        self.words = words

    def run(self, world: World, frame: Frame) -> None:
        number = frame.number(self.slot)
        if number:
            event = Event(NAMED, frame.controller, NOBODY, frame.source)
            event.word = self.words[number - 1]
            record(world, event)


def _choose_type(node: Node) -> Effect:
    key = node.one_key_of(["types", "subtypes"])
    items = node[key].items()
    words = [item.word() for item in items]
    if len(words) < 2 or len(set(words)) < len(words):
        node[key].report("expected two or more different words")
    name = node["as"].declare(node["as"].value, 0, "the chosen type", "the chosen type")
    if key == "types":
        name.types = [_types_meant(item) for item in items]
    else:
        name.subtypes = words
    node.scope.card.locals.ranges[name.slot] = len(words) + 1
    choice = ChooseMode(node.where(), name.slot, YOU)
    choice.words = words
    choice.texts = [spoken(word) if key == "types" else spoken(word).title() for word in words]
    ops: list[Op] = [
        ClearLocal(node.where("clear"), name.slot),
        choice,
        AnnounceType(node.where("announce"), name.slot, choice.texts),
    ]
    return Block(f"choose a type: {listed(choice.texts, 'or')}", ops)


def _types_meant(node: Node) -> int:
    """As in a filter, where "spell" may take in active spells."""
    card_type = node.look_up(node.vocabulary.types, "card type")
    kind = node.vocabulary.kinds.get(card_type.name)
    return card_type.bit if kind is None else kind.types | card_type.bit


FORMS: Final[list[Form]] = [
    verb(
        "choose_type",
        _choose_type,
        "You name one of some card types or subtypes, in the open, for a filter's `chosen_type`.",
        {
            "types": shapes.WORDS.of("card_type").optional("Two or more.", shapes.EXACTLY_ONE),
            "subtypes": shapes.WORDS.optional("Two or more.", shapes.EXACTLY_ONE),
            "as": NAME,
        },
        '{"do": "choose_type", "subtypes": ["golem", "demon"], "as": "hunted"}',
    )
]
