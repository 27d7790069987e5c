"""Converts a world to its saved form, and back."""

from typing import Any, Final, TypeVar, final

from spellstack.kernel.alterations import Traits, variant
from spellstack.kernel.chance import Chance
from spellstack.kernel.config import Config
from spellstack.kernel.errors import RULES_ERRORS, SAVE_MISMATCH, FormatError, blame_save
from spellstack.kernel.events import Event
from spellstack.kernel.hooks import Hook, has_dynamic_vitals, indexed
from spellstack.kernel.invariants import check_world, smoke_test
from spellstack.kernel.loop import UNLIMITED, run
from spellstack.kernel.loop_guard import Checkpoint
from spellstack.kernel.objects import ABILITY, Altered, Card, Carried, Obj
from spellstack.kernel.programs import NUMBERS, THINGS, Ability, Frame, Locals
from spellstack.kernel.refs import (
    NOBODY,
    SPECTATOR,
    is_object,
    is_seat,
    make_ref,
    pile_of,
    seat_name,
    serial_of,
)
from spellstack.kernel.savefile import (
    MAX_COUNT,
    Position,
    SavedAltered,
    SavedCarried,
    SavedEvent,
    SavedFrame,
    SavedHook,
    SavedObject,
    SavedRun,
    SavedTraits,
)
from spellstack.kernel.world import PastEvent, World, empty_world

END: Final = "(end)"
MAX_QUOTE_LENGTH: Final = 80
SEEN: Final[list[Any]] = ["secret", "on card", "in hand"]  # By `Carried.seen`.

T = TypeVar("T")


@final
class Serializer:
    """The names that one game's piles, observers, flags and stats have in a saved state."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.rules = config.rules
        self.piles = [
            zone.name if seat == NOBODY else f"{seat_name(seat)}.{zone.name}"
            for zone, seat in zip(config.pile_zones, config.pile_seats, strict=True)
        ]
        self.pile_numbers = {name: pile for pile, name in enumerate(self.piles)}
        self.seats = {seat_name(seat): seat for seat in range(config.players)}
        self.observers = {seat_name(seat): 1 << seat for seat in range(SPECTATOR)}
        self.observers["spectators"] = 1 << SPECTATOR
        self.flags = {"ability": ABILITY, **config.rules.flags}
        self.stats = {stat.name: stat.channel for stat in config.rules.stats}

    def save(self, world: World) -> Position:
        chance = world.chance
        seats = range(self.config.players)
        suspects = [obj.ref for obj in world.play] if world.all_suspect else world.suspects
        return Position(
            turn=world.turn,
            step=world.step.name,
            exit=world.exit,
            active=self.name(world.active),
            chance=(chance.a, chance.b, chance.c, chance.d),
            serials=world.serials,
            stamps=world.stamps,
            values=[self.save_values(world, seat) for seat in seats],
            objects=[self.save_object(obj) for pile in world.piles for obj in pile],
            priority=self.name(world.priority),
            first_to_pass=self.name(world.first_to_pass),
            asked=self.name(world.asked),
            out=[seat_name(seat) for seat in seats if world.is_out(seat)],
            departed=[self.save_object(obj) for obj in world.departed.values()],
            resolved=[self.save_object(obj) for obj in world.resolved],
            hooks=[self.save_hook(hook) for hook in world.all_hooks],
            used=world.used,
            frames=[self.save_frame(frame) for frame in world.frames],
            waiting=[self.save_frame(frame) for frame in world.waiting],
            suspects=[self.name(ref) for ref in suspects] if world.unchecked else None,
            fixed_rolls=chance.fixed,
            layout=world.layout,
            work=world.work,
            run=_save_run(world),
            outcome=world.outcome,
            counters=world.counters,
            history=[(past.turn, self.save_event(past.event)) for past in world.history],
            entering=[self.name(ref) for ref in world.entering],
            suppressed=world.suppressed,
        )

    def load(self, saved: Position) -> World:
        try:
            world = self.load_world(saved)
            check_world(world)
        except ValueError as error:
            raise FormatError(f"{SAVE_MISMATCH}: {error}") from None
        try:
            if saved.asked:
                run(world, True, UNLIMITED)
            smoke_test(world)
        except RULES_ERRORS as error:
            blame_save(error)
            raise
        return world

    def load_world(self, saved: Position) -> World:
        a, b, c, d = saved.chance
        world = empty_world(self.config, Chance(a, b, c, d, saved.fixed_rolls or None))
        world.turn = saved.turn
        world.step = _named({step.name: step for step in self.rules.steps}, "step", saved.step)
        world.exit = saved.exit
        world.active = self.seat(saved.active)
        world.serials = saved.serials
        world.stamps = saved.stamps
        values = {value.name: value for value in self.rules.values}
        if len(saved.values) != self.config.players:
            raise ValueError(f"it has values for {len(saved.values)} players")
        for seat, amounts in enumerate(saved.values):
            for name, amount in amounts.items():
                world.set_value(seat, _named(values, "value", name), amount)
        for obj in [self.load_object(each) for each in saved.objects]:
            world.piles[pile_of(obj.ref)].append(obj)
        world.priority = self.seat(saved.priority)
        world.first_to_pass = self.seat(saved.first_to_pass)
        world.out = _mask({name: 1 << at for name, at in self.seats.items()}, "player", saved.out)
        departed = map(self.load_object, saved.departed)
        world.departed = {serial_of(obj.ref): obj for obj in departed}
        world.resolved = [self.load_object(each) for each in saved.resolved]
        world.timed = world.delayed = True
        world.all_hooks = [self.load_hook(each) for each in saved.hooks]
        world.suppressed = saved.suppressed
        world.hooks = world.hooks.copy()
        for channel in {hook.ability.channel for hook in world.all_hooks}:
            world.hooks[channel] = indexed(world, channel)
        world.dynamic_vitals = has_dynamic_vitals(world)
        world.used = saved.used
        world.frames = [self.load_frame(each) for each in saved.frames]
        world.waiting = [self.load_frame(each) for each in saved.waiting]
        world.suspects.extend([self.ref(name) for name in saved.suspects or []])
        world.unchecked = saved.suspects is not None
        world.layout = saved.layout
        world.work = saved.work
        if saved.run is not None:
            world.run_length = saved.run.length
            if saved.run.height is not None:
                world.checkpoint = Checkpoint(saved.run.height, saved.run.habits)
        world.outcome = saved.outcome
        world.counters = saved.counters
        world.history = [PastEvent(self.load_event(event), turn) for turn, event in saved.history]
        world.entering = [self.ref(name) for name in saved.entering]
        return world

    def name(self, ref: int) -> str:
        if ref == NOBODY:
            return ""
        return seat_name(ref) if is_seat(ref) else f"{self.piles[pile_of(ref)]}#{serial_of(ref)}"

    def ref(self, name: str) -> int:
        pile, mark, digits = name.partition("#")
        if not mark:
            return self.seat(name)
        serial = int(digits) if digits.removeprefix("-").isdecimal() else 0
        if not (0 < serial <= MAX_COUNT or -MAX_COUNT <= serial < -1):
            raise ValueError(f"there is no object {name[:MAX_QUOTE_LENGTH]!r}")
        return make_ref(serial, _named(self.pile_numbers, "pile", pile))

    def seat(self, name: str) -> int:
        return _named(self.seats, "player", name) if name else NOBODY

    def save_values(self, world: World, seat: int) -> dict[str, int]:
        return {v.name: world.value(seat, v) for v in self.rules.values if world.value(seat, v)}

    def save_object(self, obj: Obj) -> SavedObject:
        saved = SavedObject(
            self.name(obj.ref), obj.card.id, self.name(obj.owner), self.piles[obj.home]
        )
        if obj.controller != obj.owner:
            saved.controller = self.name(obj.controller)
        if obj.known != self.config.pile_observers[pile_of(obj.ref)]:
            saved.known_to = _names(self.observers, obj.known)
        if obj.flags:
            saved.flags = _names(self.flags, obj.flags)
        saved.damage = obj.damage
        if obj.place != NOBODY:
            saved.place = obj.place
        saved.host = self.name(obj.host)
        saved.counters = obj.counters
        if obj.frame is not None:
            saved.frame = self.save_frame(obj.frame)
        last = obj.last_stats
        if last is not None:
            saved.last_stats = {name: last[at] for name, at in self.stats.items() if at in last}
        altered = obj.altered
        if altered is not None:
            saved.altered = self.save_altered(altered, obj.card)
        return saved

    def save_altered(self, altered: Altered, card: Card) -> SavedAltered:
        face = altered.face
        saved = SavedAltered(altered.printed.id, "" if face is None else face.id)
        saved.told = _names(self.observers, altered.told)
        under = altered.under
        if under is not None:
            saved.under = self.save_object(under)
        saved.effects = [
            SavedCarried(self.save_frame(each.frame), each.stamp, SEEN[each.seen], each.until)
            for each in altered.effects
        ]
        saved.open_counters, saved.lost_at = altered.open_counters, altered.lost_at
        if card.base is not None:
            stats = [stat.name for stat in self.rules.stats if card.has(stat)]
            words = sorted(card.subtypes), sorted(card.keywords)
            given = [self.save_frame(each.start(NOBODY, NOBODY)) for each in card.given]
            saved.traits = SavedTraits(card.type_bit, stats, *words, card.is_blank, given)
        return saved

    def load_altered(self, saved: SavedAltered, obj: Obj) -> None:
        cards = self.config.cards
        altered = obj.altered = Altered(_named(cards, "card", saved.printed))
        altered.face = _named(cards, "card", saved.face) if saved.face else None
        altered.told = _mask(self.observers, "observer", saved.told)
        under = saved.under
        if under is not None:
            if under.altered is None or under.altered.under is not None:
                raise ValueError("what lies beneath a cover is malformed")
            altered.under = self.load_object(under)
        altered.effects = [
            Carried(self.load_frame(each.frame), each.until, each.stamp, SEEN.index(each.seen))
            for each in saved.effects
        ]
        altered.open_counters, altered.lost_at = saved.open_counters, saved.lost_at
        changed = saved.traits
        if changed is not None:
            traits = Traits(obj.card)
            bits = {stat.name: 1 << stat.index for stat in self.rules.stats}
            traits.types, traits.stat_bits = changed.types, _mask(bits, "stat", changed.stats)
            traits.subtypes = frozenset(changed.subtypes)
            traits.keywords, traits.is_blank = frozenset(changed.keywords), changed.blank
            given = [self.load_frame(each).program for each in changed.abilities]
            traits.given = [each for each in given if isinstance(each, Ability)]
            obj.card = variant(self.config, obj.card, traits)

    def load_object(self, saved: SavedObject) -> Obj:
        ref = self.ref(saved.ref)
        if not is_object(ref):
            raise ValueError(f"{saved.ref!r} is not an object")
        known = self.config.pile_observers[pile_of(ref)]
        if saved.known_to is not None:
            known = _mask(self.observers, "observer", saved.known_to)
        card = _named(self.config.cards, "card", saved.card)
        home = _named(self.pile_numbers, "pile", saved.home)
        obj = Obj(ref, card, self.seat(saved.owner), home, known)
        if saved.controller is not None:
            obj.controller = self.seat(saved.controller)
        obj.flags = _mask(self.flags, "flag", saved.flags)
        obj.damage = saved.damage
        if saved.place is not None:
            obj.place = saved.place
        obj.host = self.ref(saved.host)
        obj.counters = saved.counters
        if saved.frame is not None:
            obj.frame = self.load_frame(saved.frame)
        if saved.last_stats is not None:
            last = saved.last_stats
            obj.last_stats = {_named(self.stats, "stat", name): last[name] for name in last}
        if saved.altered is not None:
            self.load_altered(saved.altered, obj)
        return obj

    def save_hook(self, hook: Hook) -> SavedHook:
        frame = self.save_frame(hook.frame)
        return SavedHook(hook.stamp, self.name(hook.holder), frame, hook.until)

    def load_hook(self, saved: SavedHook) -> Hook:
        frame = self.load_frame(saved.frame)
        ability = frame.program
        if not isinstance(ability, Ability):
            raise ValueError(f"{ability.path!r} is not an ability that can be in force")
        return Hook(ability, frame, self.ref(saved.holder), saved.stamp, saved.until)

    def save_frame(self, frame: Frame) -> SavedFrame:
        program = frame.program
        at = program.ops[frame.position].path if frame.position < len(program.ops) else END
        saved = SavedFrame(program.card, program.path, at, self.name(frame.controller))
        saved.source = self.name(frame.source)
        saved.item = self.name(frame.item)
        if frame.event is not None:
            saved.event = self.save_event(frame.event)
        for slot, values in enumerate(frame.slots):
            name = program.locals.names[slot]
            if values and program.locals.kinds[slot] == THINGS:
                saved.things[name] = [self.name(ref) for ref in values]
            elif values:
                saved.numbers[name] = values
        moves = [self.name(ref) for ref in frame.moves]
        saved.moves = list(zip(moves[::2], moves[1::2], strict=True))
        terms = frame.terms
        if terms is not None:
            saved.terms = self.save_frame(terms)
        return saved

    def load_frame(self, saved: SavedFrame) -> Frame:
        programs = self.rules.programs
        if saved.card:
            programs = _named(self.config.cards, "card", saved.card).programs
        program = _named(programs, "program", saved.program)
        frame = program.start(self.seat(saved.controller), self.ref(saved.source))
        paths = [*[op.path for op in program.ops], END]
        if saved.at not in paths:
            raise _unknown("effect", saved.at)
        frame.position = paths.index(saved.at)
        frame.item = self.ref(saved.item)
        if saved.event is not None:
            frame.event = self.load_event(saved.event)
        for name, things in saved.things.items():
            frame.set(_slot(program.locals, THINGS, name), [self.ref(thing) for thing in things])
        for name, numbers in saved.numbers.items():
            frame.set(_slot(program.locals, NUMBERS, name), numbers)
        frame.moves = [self.ref(name) for move in saved.moves for name in move]
        terms = saved.terms
        if terms is not None:
            if terms.terms is not None:
                raise ValueError("the terms of a play have terms of their own")
            frame.terms = self.load_frame(terms)
        return frame

    def save_event(self, event: Event) -> SavedEvent:
        return SavedEvent(
            event.kind.key,
            self.name(event.seat),
            self.name(event.subject),
            self.name(event.source),
            self.name(event.target),
            event.amount,
            event.details,
            event.word,
        )

    def load_event(self, saved: SavedEvent) -> Event:
        kind = _named(self.rules.events, "event", saved.kind)
        seat, subject = self.seat(saved.seat), self.ref(saved.subject)
        event = Event(kind, seat, subject, self.ref(saved.source), saved.amount)
        event.target = self.ref(saved.target)
        event.details = saved.details
        event.word = saved.word
        return event


def _save_run(world: World) -> SavedRun | None:
    checkpoint = world.checkpoint
    if checkpoint is not None:
        return SavedRun(world.run_length, checkpoint.height, checkpoint.last_answers)
    return SavedRun(world.run_length) if world.run_length else None


def _names(bits: dict[str, int], mask: int) -> list[str]:
    return [name for name, bit in bits.items() if mask & bit]


def _mask(bits: dict[str, int], what: str, names: list[str]) -> int:
    mask = 0
    for name in names:
        mask |= _named(bits, what, name)
    return mask


def _slot(locals_: Locals, kind: int, name: str) -> int:
    for slot in range(len(locals_.names)):
        if locals_.names[slot] == name and locals_.kinds[slot] == kind:
            return slot
    raise _unknown("local", name)


def _named(table: dict[str, T], what: str, name: str) -> T:
    if name not in table:
        raise _unknown(what, name)
    return table[name]


def _unknown(what: str, name: str) -> ValueError:
    return ValueError(f"there is no {what} {name[:MAX_QUOTE_LENGTH]!r}")
