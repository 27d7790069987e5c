"""Damage and healing."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.amounts import Total
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import does, spoken
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import BOTH, HARM, HELP, OBJECTS, PLAYERS, Effect
from spellstack.effects.syntax.words import SOURCE, SUBJECT, EventWord, Narrowing, Role, player_role
from spellstack.effects.verbs.define import verb
from spellstack.effects.verbs.life import BY_DAMAGE, amended_life_loss, announce_life_loss
from spellstack.kernel import needs
from spellstack.kernel.counters import change_counters, set_counters
from spellstack.kernel.events import Event, EventKind, emit, propose
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import EMPTY, Frame
from spellstack.kernel.refs import NOBODY, PLAY, capped, is_seat, pile_of
from spellstack.kernel.world import World


def _is_alive(world: World, ref: i64) -> bool:
    if is_seat(ref):
        return not world.is_out(ref)
    obj = world.find(ref)
    return obj is not None and pile_of(ref) == PLAY and rules_of(world).is_mortal(obj)


def _left(observer: Observer, ref: i64) -> str:
    world = observer.world
    rules = rules_of(world)
    if is_seat(ref):
        return f"{world.value(ref, rules.life)} {rules.life.name}"
    return f"{max(rules.remaining(world, world.get(ref)), 0)} {rules.toughness.name}"


@final
class DamageEvent(EventKind):
    """`details` holds the kind of damage, if it has one, and then 1 for combat.

    `word` names the counters that it is dealt as, if it is.
    """

    def still_applies(self, world: World, event: Event) -> bool:
        return event.amount > 0 and _is_alive(world, event.subject)

    def commit(self, world: World, event: Event) -> None:
        rules = rules_of(world)
        seat, source, ref = event.seat, event.source, event.subject
        if event.word:
            change_counters(world, seat, source, ref, event.word, event.amount)
        elif is_seat(ref):
            if world.config.needs.features & needs.LIFE_LOSSES:
                lost = amended_life_loss(world, ref, source, event.amount, BY_DAMAGE)
                world.add_value(ref, rules.life, -lost)
                announce_life_loss(world, ref, source, lost, BY_DAMAGE)
            else:
                world.add_value(ref, rules.life, -event.amount)
            world.unchecked = True
        elif world.config.has_life_counters and world.get(ref).card.life_counter:
            name = world.get(ref).card.life_counter
            held = world.counters_of(ref).get(name, 0)
            set_counters(world, seat, source, ref, name, held - event.amount)
        else:
            victim = world.edit(event.subject)
            victim.damage = capped(victim.damage + event.amount)
            world.suspect(event.subject)
        emit(world, event)
        rules.after_damage(world, event)

    def narrate(self, observer: Observer, event: Event) -> str:
        kinds = rules_of(observer.world).damage_kinds
        kind = "".join([f"{name} " for name, mask in kinds.items() if [mask] == event.details[:1]])
        damage = f"{event.amount} {kind}damage"
        victim, left = observer.name(event.subject), _left(observer, event.subject)
        if event.word:
            return f"{victim} takes {damage} as {spoken(event.word)} counters."
        if event.source == NOBODY:
            return f"{victim} takes {damage} ({left} left)."
        return f"{observer.name(event.source)} deals {damage} to {victim} ({left} left)."


def _room_to_heal(world: World, ref: i64) -> i64:
    return rules_of(world).room_to_heal(world, ref) if is_seat(ref) else world.get(ref).damage


@final
class HealEvent(EventKind):
    """`word` is UNHURT if there was nothing to heal. Only abilities that say so see that."""

    def still_applies(self, world: World, event: Event) -> bool:
        if event.amount <= 0 or not _is_alive(world, event.subject):
            return False
        return _room_to_heal(world, event.subject) > 0 or event.word == UNHURT

    def commit(self, world: World, event: Event) -> None:
        amount = min(event.amount, _room_to_heal(world, event.subject))
        if amount <= 0:
            return
        if is_seat(event.subject):
            world.add_value(event.subject, rules_of(world).life, amount)
        else:
            world.edit(event.subject).damage -= amount
        emit(world, Event(self, event.seat, event.subject, event.source, amount))

    def narrate(self, observer: Observer, event: Event) -> str:
        healed, healer = observer.name(event.subject), observer.name(event.source)
        if event.source == NOBODY:
            return f"{healed} heals by {event.amount} (now {_left(observer, event.subject)})."
        return f"{healer} heals {healed} by {event.amount} (now {_left(observer, event.subject)})."


DAMAGE: Final = DamageEvent("damage", "")
HEAL: Final = HealEvent("heal", "")
UNHURT: Final = "unhurt"
PREVENTION: Final = EventKind("prevention", "")  # Its parts are those of the damage.
_COMBAT: Final[list[i64]] = [0, 1]


def heal(world: World, seat: i64, source: i64, healed: i64, amount: i64) -> None:
    event = Event(HEAL, seat, healed, source, amount)
    if world.config.needs.features & needs.UNHURT_HEALS and not HEAL.still_applies(world, event):
        event.word = UNHURT
    propose(world, event)


def combat_details(world: World) -> list[i64]:
    """The `kind` of the damage that an attack deals."""
    return _COMBAT if world.config.revision > 1 else EMPTY


def deal_damage(
    world: World, seat: i64, source: i64, victim: i64, amount: i64, kind: list[i64]
) -> None:
    event = Event(DAMAGE, seat, victim, source, amount)
    event.details = kind
    propose(world, event)


def _reads(amount: Node, thing: Node) -> bool:
    return str(amount.value).startswith(f"{thing.value}.")


@final
class Damage(Effect):
    def __init__(self, node: Node) -> None:
        self.dealer = node["from"].objects() if node.has("from") else None
        self.amount = node["amount"].effect_amount()
        amount = self.amount
        if isinstance(amount, Total) and node.has("from") and _reads(node["amount"], node["from"]):
            amount.text = amount.attribute.phrase("it")
        self.on = node["on"].things(HARM)
        node["on"].only_in(node.vocabulary.rules.play_zone, self.on)
        self.kind = EMPTY
        damage = "damage"
        if node.has("kind"):
            self.kind = [node["kind"].look_up(node.vocabulary.rules.damage_kinds, "kind of damage")]
            damage = f"{node['kind'].word()} damage"
        deals = "deal" if self.dealer is None else f"{self.dealer.text} deals"
        super().__init__(node.where(), f"{deals} {self.amount.of(damage)} to {self.on.text}")

    def run(self, world: World, frame: Frame) -> None:
        dealer = self.dealer
        source = frame.source if dealer is None else dealer.first(world, frame)
        if source == NOBODY and dealer is not None:  # A global ability's damage has no source.
            return
        amount = self.amount.value(world, frame)
        for victim in self.on.current(world, frame):
            damage = rules_of(world).damage_of(world, source, victim, amount)
            deal_damage(world, frame.controller, source, victim, damage, self.kind)


@final
class Heal(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node.get("on", "you").things(HELP)
        node.get("on", "you").only_in(node.vocabulary.rules.play_zone, self.on)
        self.amount = node["amount"].effect_amount()
        life = self.amount.of(node.vocabulary.rules.life.name)
        gains = "gain" if self.on.holds == PLAYERS else "regain"
        super().__init__(node.where(), f"{does(self.on.each(), gains)} {life}")

    def run(self, world: World, frame: Frame) -> None:
        amount = self.amount.value(world, frame)
        for healed in self.on.current(world, frame):
            heal(world, frame.controller, frame.source, healed, amount)


@final
class EvenUnhurt(Narrowing):
    def __init__(self, node: Node) -> None:
        says_so = node.flag("even_unhurt")
        super().__init__(", even if unhurt" if says_so else "")
        self.sees_unhurt = says_so or node.has("forbid")  # What is forbidden is not replaced.
        if says_so:
            node.scope.card.needs.features |= needs.UNHURT_HEALS
            if not node.has("before"):
                node["even_unhurt"].report('what is unhurt is not healed: this needs "before"')

    def narrow(self, event: Event) -> Event | None:
        return event if self.sees_unhurt or event.word != UNHURT else None


@final
class OfKind(Narrowing):
    """The kinds of damage that a reaction names, and those that it cannot reduce (M57)."""

    def __init__(self, node: Node) -> None:
        vocabulary = node.vocabulary
        kinds = node.get("kind", []).items()
        self.masks = [k.look_up(vocabulary.rules.damage_kinds, "kind of damage") for k in kinds]
        self.beyond = vocabulary.unpreventable if node.scope.reduces and not kinds else 0
        super().__init__(" or ".join([kind.word() for kind in kinds]) + (" " if kinds else ""))
        self.combat: bool | None = node["combat"].value if node.has("combat") else None
        if self.combat is not None:
            self.text += "combat " if self.combat else "non-combat "

    def narrow(self, event: Event) -> Event | None:
        if self.combat is not None and self.combat != (len(event.details) > 1):
            return None
        kind = event.details[0] if event.details else 0
        for mask in self.masks:
            if kind & mask == mask:
                return event
        return None if self.masks or kind & self.beyond else event


_ROLES: Final = {
    "to": Role(
        SUBJECT,
        BOTH,
        "a creature or player",
        "that recipient",
        "Who or what receives it.",
        everyone="creatures and players",
    ),
    "from": Role(
        SOURCE, OBJECTS, "anything", "that source", "The card that it comes from.", held=True
    ),
    "by": player_role("Who controls that card.", "that source's controller"),
}
_SORTS: Final = {
    "kind": shapes.WORDS.of("damage_kind").optional("Only damage of one of these kinds."),
    "combat": shapes.FLAG.optional("Only damage that an attack deals, or only other."),
}

EVENTS: Final[dict[str, EventWord]] = {
    "damage": EventWord(
        DAMAGE,
        "{to} take{to_s} {detail}damage{from_if}{by_source}",
        _ROLES,
        amount=True,
        proposed=True,
        fields=_SORTS,
        modal="{to} {aux} take {detail}damage{from_if}{by_source}",
        total="the total {detail}damage dealt{to_all_to}{from_all_cause}{by_source}",
        past="{to} took {detail}damage{from_if}{by_source}",
        forbidden="{to_all} cannot take {detail}damage{from_if}{by_source}",
        narrow=OfKind,
        noun="that damage",
        about="A card `from`, which `by` controls, damages `to`.",
        example='{"before": "damage", "to": "you"}',
    ),
    "prevention": EventWord(
        PREVENTION,
        "{detail}damage{to_if}{from_if}{by_source} is prevented",
        _ROLES,
        amount=True,
        fields=_SORTS,
        narrow=OfKind,
        modal="{detail}damage{to_if}{from_if}{by_source} {be} prevented",
        total="the total prevented {detail}damage{to_all_to}{from_if}{by_source}",
        past="{detail}damage{to_if}{from_if}{by_source} was prevented",
        forbidden="{detail}damage{to_all_to}{from_if}{by_source} cannot be prevented",
        about="The verb `prevent` stops damage. Its keys are those of that damage.",
        example='{"when": "prevention", "to": "you"}',
    ),
    "heal": EventWord(
        HEAL,
        "{to} {to_is} healed{from_cause}{by_source}{detail}",
        _ROLES,
        amount=True,
        proposed=True,
        noun="that healing",
        fields={"even_unhurt": shapes.FLAG.optional("With `before`: even with nothing to heal.")},
        narrow=EvenUnhurt,
        modal="{to} {to_be} healed{from_cause}{by_source}{detail}",
        total="the total healing done{to_all_to}{from_all_cause}{by_source}",
        past="{to} {to_was} healed{from_cause}{by_source}",
        forbidden="{to_all} cannot be healed{from_cause}{by_source}",
        about="A card `from`, which `by` controls, heals `to`.",
        example='{"when": "heal", "to": "you"}',
    ),
}

FORMS: Final[list[Form]] = [
    verb(
        "damage",
        Damage,
        "Damages players and creatures. `from` makes another card the source.",
        {
            "on": shapes.THINGS.needed("Who or what is damaged."),
            "amount": shapes.AMOUNT.needed("How much."),
            "kind": shapes.WORD.of("damage_kind").optional("The kind of damage."),
            "from": shapes.THINGS.optional("The card that deals it; this one by default."),
        },
        '{"do": "damage", "on": "victim", "amount": 3, "kind": "fire"}',
        '{"do": "damage", "on": "victim", "amount": 3}',
    ),
    verb(
        "heal",
        Heal,
        "A player (you by default) gains health, without a cap; a creature loses damage.",
        {
            "amount": shapes.AMOUNT.needed("How much."),
            "on": shapes.THINGS.optional("Who or what is healed; you by default."),
        },
        '{"do": "heal", "amount": 2}',
    ),
]
