"""Verbs that change what a card is: becoming another, turning over, and shedding effects."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import does
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, OBJECTS, Effect
from spellstack.effects.syntax.words import SUBJECT, THE_CARD, EventWord, Role, player_role
from spellstack.effects.verbs import pools
from spellstack.effects.verbs.control import CONTROL
from spellstack.effects.verbs.define import ON_SELF, verb
from spellstack.effects.verbs.durations import UNTIL, EffectOnThings, in_play
from spellstack.effects.verbs.moves import read_cover
from spellstack.effects.verbs.pools import CardSource
from spellstack.kernel import needs
from spellstack.kernel.alterations import (
    CREATED,
    PERPETUAL,
    Layer,
    alter,
    carried_by,
    face_up_card,
    restate,
    uncovered,
)
from spellstack.kernel.events import Event, EventKind, emit, record
from spellstack.kernel.hooks import LASTING, end_hooks, install_hook
from spellstack.kernel.layers import GIVEN_BY, update_layers
from spellstack.kernel.objects import FACE_DOWN, NO_COUNTERS, ON_CARD
from spellstack.kernel.programs import PRINTED, Frame, Op, Program
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY, STACK, is_seat, pile_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import hook_up_in_zone, tell_carried

BECAME: Final = EventKind("become", "{word} becomes {subject}.")
TURNED_UP: Final = EventKind("turn_up", "{subject} is turned face up.")
TURNED_DOWN: Final = EventKind("turn_down", "{word} is turned face down.")
RESET: Final = EventKind("reset", "{subject} loses its counters, and what effects had left on it.")
SILENCED: Final = EventKind("reset", "{subject} loses its counters, effects and printed abilities.")


def _is_form(program: Program) -> bool:
    return isinstance(program, Layer) and program.form != NOBODY


def shed_effects(world: World, ref: i64) -> None:
    """Takes from a card in play its counters, and all that effects left but form and control."""
    left = [h for h in world.all_hooks if h.holder == ref and h.ability.origin != PRINTED]
    left = [h for h in left if h.ability.channel != CONTROL and not h.until.startswith(GIVEN_BY)]
    end_hooks(world, [hook for hook in left if not _is_form(hook.ability)])
    obj = world.edit(ref)
    obj.counters = NO_COUNTERS
    if obj.altered is not None:
        kept = [e for e in carried_by(obj) if e.until == PERPETUAL or _is_form(e.frame.program)]
        alter(obj).effects = kept
    world.suspect_all()


@final
class Reset(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node.get("on", "self").permanents()
        self.keeps_health = node.flag("keep_health")
        self.layer: Layer | None = None
        lost = "counters and effects"
        if node.flag("abilities"):
            card = node.scope.card
            card.needs.features |= needs.LAYERS
            self.layer = Layer(card.id, node.where("printed"), card.locals)
            self.layer.loses = self.layer.loses_printed = self.layer.is_constant = True
            node.register(self.layer)
            self.on.mark(HARM)
            lost = "counters, effects and printed abilities"
        text = f"remove all {lost} from {self.on.text}"
        if self.keeps_health:
            text += f", which keeps as much of its {node.vocabulary.rules.toughness.text} as it can"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        rules, layer = rules_of(world), self.layer
        objs = world.present(in_play(world, frame, self.on))
        left = [rules.remaining(world, obj) for obj in objs]
        for obj in objs:
            shed_effects(world, obj.ref)
            kind = RESET if layer is None else SILENCED
            record(world, Event(kind, frame.controller, obj.ref, frame.source))
            if layer is not None:
                install_hook(world, layer, layer.start(frame.controller, obj.ref), obj.ref, LASTING)
        update_layers(world)
        for index in range(len(objs) if self.keeps_health else 0):
            fresh = world.edit(objs[index].ref)
            fresh.damage -= min(max(left[index] - rules.remaining(world, fresh), 0), fresh.damage)


@final
class Become(EffectOnThings):
    def __init__(self, node: Node) -> None:
        on = node.get("on", "self").objects()
        self.source = CardSource(node)
        self.afresh = node.flag("afresh")
        card = node.scope.card
        card.needs.features |= needs.LAYERS
        self.layer = Layer(card.id, node.where("form"), card.locals)
        self.layer.form = node.local("form", 0)
        card.locals.cards[self.layer.form] = 0
        self.layer.needs = [self.layer.form]
        self.layer.is_constant = True
        node.register(self.layer)
        text = f"{does(on.each(), 'become')} {self.source.as_form()}"
        super().__init__(node, on, self.source.opening + text)
        self.text += ", and loses its damage, counters and effects" * self.afresh
        self.is_private &= not self.source.is_offered

    def ops(self) -> list[Op]:
        return [*self.source.preludes, self]

    def run(self, world: World, frame: Frame) -> None:
        # All the models are read first, since one of them may be among those that change.
        fixed = [] if self.source.is_random else self.source.pick(world, frame)
        for ref, until in self.recipients(world, frame):
            if is_seat(ref) or pile_of(ref) == STACK:
                continue
            for picked in (self.source.pick(world, frame) if self.source.is_random else fixed)[:1]:
                if rules_of(world).may_become(world, world.get(ref), picked.card):
                    self._become(world, frame, ref, world.config.card_ranks[picked.card.id], until)
        self.source.forget(frame)

    def _become(self, world: World, frame: Frame, ref: i64, rank: i64, until: str) -> None:
        name = world.get(ref).card.name
        if pile_of(ref) == PLAY and self.afresh:
            shed_effects(world, ref)
            world.edit(ref).damage = 0
        if until == LASTING:  # No earlier form could ever show again.
            held = [hook for hook in world.all_hooks if hook.holder == ref]
            end_hooks(world, [hook for hook in held if _is_form(hook.ability)])
        form = self.layer.start(frame.controller, ref)
        form.set_one(self.layer.form, rank)
        if self.leave_on(world, ref, form, until):
            update_layers(world)
            emit(world, Event(BECAME, world.get(ref).controller, ref, frame.source, word=name))


def turn_up(world: World, ref: i64, source: i64) -> None:
    """One that could not be in play as itself stays as it is (K31)."""
    obj = world.find(ref)
    if obj is None or not obj.flags & FACE_DOWN or pile_of(ref) == STACK:
        return
    if not rules_of(world).may_become(world, obj, face_up_card(obj)):
        return
    fresh, whole = world.edit(ref), uncovered(obj)
    fresh.flags &= ~FACE_DOWN
    fresh.counters = whole.counters
    altered = alter(fresh)
    altered.face, altered.told, altered.under = None, 0, None
    effects = [each for each in carried_by(whole) if each.frame.program is not CREATED]
    altered.effects = [each.seen_as(ON_CARD) for each in effects]
    restate(world, fresh)
    hook_up_in_zone(world, fresh)
    update_layers(world)
    tell_carried(world, obj, ref)
    emit(world, Event(TURNED_UP, obj.controller, ref, source))


@final
class TurnUp(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node.get("on", "self").objects()
        super().__init__(node.where(), f"turn {self.on.text} face up")

    def run(self, world: World, frame: Frame) -> None:
        for obj in self.on.objects(world, frame):
            turn_up(world, obj.ref, frame.source)


@final
class TurnDown(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node.get("on", "self").permanents()
        self.cover, words = read_cover(node["cover"], True)
        super().__init__(node.where(), f"turn {self.on.text} {words}")

    def run(self, world: World, frame: Frame) -> None:
        cover = world.config.cards[self.cover]
        for obj in self.on.objects(world, frame):
            is_open = pile_of(obj.ref) == PLAY and not obj.flags & FACE_DOWN
            if is_open and rules_of(world).may_become(world, obj, cover):
                fresh = world.edit(obj.ref)
                fresh.flags |= FACE_DOWN
                altered = alter(fresh)
                altered.face, altered.told = cover, EVERYONE
                world.suspect_all()
                update_layers(world)
                record(world, Event(TURNED_DOWN, obj.controller, obj.ref, word=obj.card.name))


_BY: Final = player_role("Who controls it.", "its controller")
EVENTS: Final[dict[str, EventWord]] = {
    "become": EventWord(
        BECAME,
        "a card{by_whose} turns into {what}",
        {"what": Role(SUBJECT, OBJECTS, "another card", "that card", "The card."), "by": _BY},
        past="a card{by_whose} turned into {what}",
        about="A card becomes another. `what` is the card as it now is.",
        example='{"when": "become", "what": "creature"}',
    ),
    "turn_up": EventWord(
        TURNED_UP,
        "{what}{by_whose} is turned face up",
        {"what": THE_CARD, "by": _BY},
        modal="{what}{by_whose} {what_be} turned face up",
        past="{what}{by_whose} {what_was} turned face up",
        about="A face-down card is turned face up.",
        example='{"when": "turn up", "what": "self"}',
    ),
}

FORMS: Final[list[Form]] = [
    verb(
        "become",
        Become,
        "Makes cards (this one by default) copies of another. They stay the same objects, so "
        "nothing enters or leaves play. Outside play, a card stays so as it is played.",
        {
            **pools.FIELDS,
            "on": ON_SELF,
            "until": UNTIL,
            "afresh": shapes.FLAG.optional("It also loses its damage, and all that `reset` takes."),
        },
        '{"do": "become", "copy_of": "victim", "until": "end of turn"}',
    ),
    verb(
        "reset",
        Reset,
        "Takes from cards in play their counters, and what `modify`, `grant` and `deny` left.",
        {
            "on": ON_SELF,
            "abilities": shapes.FLAG.optional(
                "They also lose their printed abilities, but not what static abilities give them."
            ),
            "keep_health": shapes.FLAG.optional(
                "A bonus to health that ends takes damage with it, and so kills nothing."
            ),
        },
        '{"do": "reset", "on": "victim"}',
    ),
    verb(
        "turn_up",
        TurnUp,
        "Turns cards (this one by default) face up.",
        {"on": ON_SELF},
        '{"do": "turn_up", "on": "victim"}',
    ),
    verb(
        "turn_down",
        TurnDown,
        "Turns cards in play (this one by default) face down.",
        {
            "on": ON_SELF,
            "cover": shapes.WORD.needed("The id of the card that each then counts as."),
        },
        '{"do": "turn_down", "on": "victim", "cover": "masked_creature"}',
        '{"do": "turn_down", "on": "victim", "cover": "wolf_cub"}',
    ),
]
