"""The verbs that change who controls a card, or what it is on."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.queries.opponents import one_player
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import told_to
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, HELP, PLAYERS, Effect, Things
from spellstack.effects.syntax.words import TARGET, THE_CARD, EventWord, Role, player_role
from spellstack.effects.verbs.define import ON_SELF, WHO, verb
from spellstack.effects.verbs.durations import UNTIL, TimedEffect, in_play
from spellstack.kernel.definitions import PUBLIC, Zone, new_channel
from spellstack.kernel.events import Event, EventKind, notify, record
from spellstack.kernel.hooks import LASTING, install_hook, transfer_hooks
from spellstack.kernel.knowledge import reveal
from spellstack.kernel.objects import FACE_DOWN, Obj
from spellstack.kernel.programs import Ability, Frame
from spellstack.kernel.refs import NOBODY, PLAY, is_seat, pile_of
from spellstack.kernel.world import World

CONTROL: Final = new_channel()
TAKEN: Final = EventKind("control", "{seat} takes control of {subject}.")
ATTACHED: Final = EventKind("attach", "{seat} attaches {subject} to {target}.")
DETACHED: Final = EventKind("attach", "{subject} comes off {target}.")


class Claim(Ability):
    """Gives its controller control of some objects. Of several, the newest counts."""

    def claims(self, world: World, frame: Frame, ref: i64) -> bool:
        raise NotImplementedError


@final
class ControlEffect(Claim):
    """What an effect leaves on one object."""

    def __init__(self, node: Node) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where("claim"), card.locals, CONTROL)
        self.slot: i64 = node.local("claimed", 1)
        self.needs = [self.slot]
        node.register(self)

    def apply(self, world: World, ref: i64, seat: i64, until: str) -> None:
        frame = self.start(seat, NOBODY)
        frame.set_one(self.slot, ref)
        install_hook(world, self, frame, ref, until)

    def claims(self, world: World, frame: Frame, ref: i64) -> bool:
        return frame.slots[self.slot][0] == ref

    def keep_place(self, world: World, obj: Obj) -> None:
        """Before the first claim on an object: it is to go back to who has it now."""
        for hook in world.hooks[CONTROL]:
            if hook.holder == obj.ref and isinstance(hook.ability, ControlEffect):
                return
        self.apply(world, obj.ref, obj.controller, LASTING)

    def expired(self, world: World, frame: Frame) -> None:
        if world.find(frame.slots[self.slot][0]) is not None:
            update_control(world, frame.slots[self.slot][0])


def update_control(world: World, ref: i64) -> None:
    obj = world.get(ref)
    claims = [h for h in world.hooks[CONTROL] if cast(Claim, h.ability).claims(world, h.frame, ref)]
    # Whoever had it first has the oldest claim, though a static one may date from before it came.
    first = [hook for hook in claims if isinstance(hook.ability, ControlEffect)][:1]
    for hook in reversed(first + [hook for hook in claims if hook not in first]):
        seat = hook.frame.controller
        if not world.is_out(seat):
            if seat != obj.controller and rules_of(world).hand_to(world, obj, seat):
                record(world, Event(TAKEN, seat, ref))
                if obj.flags & FACE_DOWN and is_seat(obj.controller):
                    reveal(world, [ref], 1 << obj.controller)  # They will not forget it.
                world.edit(ref).controller = seat
                transfer_hooks(world, ref, seat)
                world.suspect(ref)
                if world.hooks[TAKEN.after]:
                    notify(world, Event(TAKEN, seat, ref, target=obj.controller))
            return


@final
class TakeControl(TimedEffect):
    def __init__(self, node: Node) -> None:
        self.who = one_player(node.get("who", "you")).players()
        self.on = node["on"].permanents(HARM if self.who.is_you else "")
        self.on.moved(self.who is YOU)
        self.control = ControlEffect(node)
        text = f"{told_to(self.who.text, 'gain')} control of {self.on.text}"
        super().__init__(node, text, their="its former controller's")

    def run(self, world: World, frame: Frame) -> None:
        seat = self.who.first(world, frame)
        refs = in_play(world, frame, self.on)
        for ref, until in zip(refs, self.durations(world, frame, refs), strict=False):
            if is_seat(ref) or not is_seat(seat):
                continue
            obj = world.get(ref)
            if obj.controller != seat and not rules_of(world).may_control(world, seat, obj):
                continue
            self.control.keep_place(world, obj)
            self.control.apply(world, ref, seat, until)
            update_control(world, ref)


def _attachable(world: World, frame: Frame, things: Things) -> list[i64]:
    """Those in play, and those in a player's open pile, if the effect speaks of such."""
    rules = rules_of(world)
    refs = [obj.ref for obj in things.objects(world, frame)]
    if not things.reaches_outside(rules.play_zone) or world.config.revision == 1:
        return [ref for ref in refs if pile_of(ref) == PLAY]
    zones = world.config.pile_zones
    return [ref for ref in refs if pile_of(ref) == PLAY or _is_open_pile(zones[pile_of(ref)])]


def _is_open_pile(zone: Zone) -> bool:
    return zone.sight == PUBLIC and not zone.shared


@final
class Attach(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node.get("on", "self").objects()
        self.to = one_player(node["to"]).things(HELP)
        super().__init__(node.where(), f"attach {self.on.text} to {self.to.text}")

    def run(self, world: World, frame: Frame) -> None:
        hosts = in_play(world, frame, self.to)
        for ref in _attachable(world, frame, self.on):
            if hosts and ref != hosts[0]:
                world.edit(ref).host = hosts[0]
                world.suspect_all()
                record(world, Event(ATTACHED, frame.controller, ref, target=hosts[0]))


@final
class Detach(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node.get("on", "self").objects(HARM)
        super().__init__(node.where(), f"detach {self.on.text}")

    def run(self, world: World, frame: Frame) -> None:
        for obj in world.present(_attachable(world, frame, self.on)):
            if obj.host != NOBODY:
                record(world, Event(DETACHED, frame.controller, obj.ref, target=obj.host))
                world.edit(obj.ref).host = NOBODY
                world.suspect_all()


EVENTS: Final[dict[str, EventWord]] = {
    "control": EventWord(
        TAKEN,
        "{by} gain{by_s} control of {what}{from_if}",
        {
            "by": player_role("Its new controller."),
            "what": THE_CARD,
            "from": Role(TARGET, PLAYERS, "a player", "its former controller", "Who had it."),
        },
        modal="{by} {aux} gain control of {what}{from_if}",
        past="{by} gained control of {what}{from_if}",
        about="A card in play changes sides, or changes back. Its own abilities go with it first.",
        example='{"when": "control", "by": "you"}',
    ),
}

FORMS: Final[list[Form]] = [
    verb(
        "take_control",
        TakeControl,
        "Gains control of cards in play.",
        {"on": shapes.THINGS.needed("Which cards in play."), "who": WHO, "until": UNTIL},
        '{"do": "take_control", "on": "victim", "until": "end of turn"}',
    ),
    verb(
        "attach",
        Attach,
        "Gives a card (this one by default) a new `host`. A card in an open pile stays there, "
        "and `attached_to` finds it.",
        {"to": shapes.THINGS.needed("The new host."), "on": ON_SELF},
        '{"do": "attach", "to": "victim"}',
    ),
    verb(
        "detach",
        Detach,
        "Leaves cards (this one by default) without a `host`.",
        {"on": ON_SELF},
        '{"do": "detach", "on": {"all": "card", "attached_to": "victim"}}',
    ),
]
