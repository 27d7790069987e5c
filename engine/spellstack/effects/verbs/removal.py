"""Verbs that take cards out of play."""

from typing import Final, final

from spellstack.effects.rules import DESTROYED, rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.moved_cards import follow_subject
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, OBJECTS, Effect
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.syntax.words import (
    MOVED_CARD,
    SOURCE,
    SUBJECT,
    EventWord,
    Role,
    player_role,
)
from spellstack.effects.verbs.define import bare_verb, verb
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import EventKind
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import READS_SOURCE, Frame
from spellstack.kernel.refs import NOBODY, PLAY, pile_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import DIES, LEAVE, leave_play, may_leave

SACRIFICED: Final = EventKind("sacrifice", "{seat} sacrifices {subject}.")
SPENT: Final = EventKind("spend", "{subject} is spent.")

FORCED: Final[dict[str, Field]] = {
    "even": shapes.WORD.of("resister").optional("It works even on a card with this keyword.")
}


def remove_from_play(
    world: World, objs: list[Obj], zone: Zone, cause: EventKind, frame: Frame, forced: bool
) -> None:
    """Takes out, all at once, those of the objects that are in play and can be taken."""
    rules = rules_of(world)
    leaving = [
        obj
        for obj in objs
        if pile_of(obj.ref) == PLAY
        and not rules.resists(world, obj, cause, forced)
        and may_leave(world, obj, cause, frame.source)
    ]
    if leaving:
        for event in leave_play(world, leaving, zone, cause, frame.source):
            follow_subject(world, frame, event)


def forced_text(node: Node) -> str:
    """Reads "even", by which an effect says that it works on what would resist it."""
    if not node.has("even"):
        return ""
    return f", even {node['even'].look_up(node.vocabulary.overcomes, 'thing that resists')}"


@final
class Destroy(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node["on"].permanents(HARM)
        self.forced = node.has("even")
        super().__init__(node.where(), f"destroy {self.on.text}{forced_text(node)}")

    def run(self, world: World, frame: Frame) -> None:
        objs = self.on.objects(world, frame)
        remove_from_play(world, objs, world.rules.discard, DESTROYED, frame, self.forced)


@final
class Sacrifice(Effect):
    """An order to you if the cards were yours, and otherwise to whoever controls them."""

    def __init__(self, node: Node) -> None:
        self.on = node["on"].permanents(HARM)
        self.forced = node.has("even")
        text = f"sacrifice {self.on.text}"
        if not self.on.is_yours:
            be, whose = ("are", "their") if self.on.is_plural() else ("is", "its")
            text = f"{self.on.text} {be} sacrificed by {whose} controller"
        super().__init__(node.where(), f"{text}{forced_text(node)}")

    def run(self, world: World, frame: Frame) -> None:
        objs = self.on.objects(world, frame)
        if self.on.is_yours and world.config.revision > 1:
            objs = [obj for obj in objs if obj.controller in (frame.controller, NOBODY)]
        remove_from_play(world, objs, world.rules.discard, SACRIFICED, frame, self.forced)


@final
class Spend(Effect):
    def __init__(self, node: Node) -> None:
        super().__init__(node.where(), f"{node.scope.itself.first} is spent")
        node.scope.reads |= READS_SOURCE
        if node.scope.is_global:
            node.report("a global ability is on no card, so there is nothing to spend")

    def run(self, world: World, frame: Frame) -> None:
        source = world.find(frame.source)
        if source is not None:
            remove_from_play(world, [source], world.rules.discard, SPENT, frame, False)


_ROLES: Final = {
    "what": Role(SUBJECT, OBJECTS, "a card", "that card", "The card as it was in play."),
    "by": player_role("Who controlled it.", "its controller"),
    "from": Role(SOURCE, OBJECTS, "anything", "the cause", "The card that caused it."),
    "card": MOVED_CARD,
}


def _leaving(kind: EventKind, phrase: str, how: str, about: str, example: str) -> EventWord:
    """`how` completes "it was"."""
    cause = "{from_cause}"
    return EventWord(
        kind,
        phrase,
        _ROLES,
        once_only=True,
        proposed=True,
        is_sudden=True,
        gerund=f"being {how}" if how else "leaving play",
        modal=f"{{what}}{{by_whose}} {f'{{what_be}} {how}' if how else '{aux} leave play'}{cause}",
        past=f"{{what}}{{by_whose}} {f'{{what_was}} {how}' if how else 'left play'}{cause}",
        forbidden=f"{{what_all}}{{by_whose}} cannot {f'be {how}' if how else 'leave play'}{cause}",
        about=about,
        example=example,
    )


EVENTS: Final[dict[str, EventWord]] = {
    "leave": _leaving(
        LEAVE,
        "{what}{by_whose} leaves play",
        "",
        "A card that `by` controls leaves play in any way, because of `from`. "
        "`what` is the card as it was, and `card` is the card in its new zone.",
        '{"when": "leave", "by": "you"}',
    ),
    "dies": EventWord(
        DIES,
        "{what}{by_whose} dies",
        _ROLES,
        once_only=True,
        modal="{what}{by_whose} {aux} die",
        past="{what}{by_whose} died",
        about="A card or a token leaves play for the discards, by whatever means.",
        example='{"when": "dies", "what": "creature"}',
    ),
    "destroyed": _leaving(
        DESTROYED,
        "{what}{by_whose} is destroyed{from_cause}",
        "destroyed",
        "A card leaves play by being destroyed.",
        '{"when": "destroyed", "what": "self"}',
    ),
    "sacrificed": _leaving(
        SACRIFICED,
        "{by} sacrifice{by_s} {what}",
        "sacrificed",
        "A card leaves play by being sacrificed.",
        '{"when": "sacrificed", "by": "you"}',
    ),
    "spent": _leaving(
        SPENT,
        "{what}{by_whose} is spent",
        "spent",
        "A card leaves play by being spent.",
        '{"when": "spent", "by": "you"}',
    ),
}

_FIELDS: Final = {"on": shapes.THINGS.needed("Which cards in play."), **FORCED}

FORMS: Final[list[Form]] = [
    verb(
        "destroy", Destroy, "Destroys cards in play.", _FIELDS, '{"do": "destroy", "on": "victim"}'
    ),
    verb(
        "sacrifice",
        Sacrifice,
        "Their controllers discard cards from play, without destroying them. "
        "If a card was named as yours, such as `self`, nothing happens once it has changed sides.",
        _FIELDS,
        '{"do": "sacrifice", "on": "self"}',
    ),
    bare_verb("spend", Spend, "Discards this card from play, its work done."),
]
