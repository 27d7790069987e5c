"""Modes and targets: chosen in the draft (K3), and checked again at resolution (K6)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries import filters
from spellstack.effects.queries.amounts import AnyNumber
from spellstack.effects.queries.criteria import BOUNDS, Bounds
from spellstack.effects.queries.filters import Filter, read_filter
from spellstack.effects.queries.pickers import LocalChoice, Pick
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.queries.shares import ChooseShares
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import number_word, with_article
from spellstack.effects.syntax.names import TARGET
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import BOTH, Amount, Condition, Things
from spellstack.kernel.definitions import PUBLIC
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import Hook
from spellstack.kernel.observer import Observer, truncated
from spellstack.kernel.programs import NO_VALUES, Frame, Op
from spellstack.kernel.refs import NOBODY, NUMBER, PASS, make_option, value_of
from spellstack.kernel.restrictions import draft_forbidder, why_forbidden
from spellstack.kernel.stack import FIZZLED, LAPSED, announce_resolution, remove_item
from spellstack.kernel.world import World
from spellstack_wire.views import Option

SHAPE: Final = filters.SHAPE.plus(
    {
        "count": shapes.AMOUNT.optional("Exactly that many different ones; 1 by default.").like(
            '{"is": "creature", "count": 2}'
        ),
        "up_to": shapes.AMOUNT.optional("That many or fewer, even none.").like(
            '{"is": "creature", "up_to": 3}'
        ),
        "divide": shapes.AMOUNT.optional(
            "The player divides this among them, at least 1 to each, for `share_of` to read."
        ).like('{"is": "creature", "up_to": 3, "divide": 4}'),
        "if": shapes.CONDITION.optional(
            "It is chosen only if this holds, such as the name of a cost that was paid."
        ).like('{"is": "creature", "if": "your turn"}'),
    }
)


@final
class CountIf(Amount):
    def __init__(self, count: Amount, condition: Condition) -> None:
        super().__init__(count.text)
        self.stand_for(count)
        self.count = count
        self.condition = condition

    def value(self, world: World, frame: Frame) -> i64:
        return self.count.value(world, frame) if self.condition.holds(world, frame) else 0


@final
class ChooseTargets(Pick):
    """One entry of "targets". In a mode, it is asked only if that mode was chosen."""

    def __init__(self, node: Node, word: str, mode_slot: i64, mode: i64) -> None:
        node.scope.targeting = True
        self.filter: Filter = read_filter(node, SHAPE)
        node.scope.targeting = False
        _check_targetable(node, self.filter)
        up_to = node.has("up_to")
        count = node.get("up_to" if up_to else "count", 1).quantity()
        self.condition = node["if"].condition() if node.has("if") else None
        self.mode_slot = mode_slot
        self.mode = mode
        self.filter.adjective = "target"
        self.filter.reword()
        first, again = self.filter.noun, f"that {self.filter.kind_noun()}"
        first = with_article(first) if self.filter.is_other and not up_to else first
        if self.filter.holds == BOTH or len(self.filter.kinds) > 1:
            again = "that target"
        if node.value == "any":
            first = "any target"
        if count.literal != 1:
            first, again = count.of(self.filter.plural), "each of those targets"
            first = f"a number of {first}" if count.is_phrase() and not up_to else first
        if up_to and not isinstance(count, AnyNumber):
            first = f"up to one {first}" if count.literal == 1 else f"up to {first}"
        total = node["divide"].amount() if node.has("divide") else None
        self.wording = first
        if count.literal != 1:
            first = f"each of {first}"
        name = node.declare(word, self.filter.holds, first, again, TARGET)
        self.is_listed = name.mentioned = name.slot in node.scope.card.listed_first
        name.zone, name.is_yours = self.filter.zone, self.filter.is_yours
        name.is_own, name.kinds = self.filter.is_own, self.filter.kind_words
        if count.literal != 1:
            name.plural, name.first_group = "targets", self.wording
        super().__init__(node.where(), "target", YOU, self.filter, name)
        self.count, self.up_to = count, up_to
        self.picks, self.aims = NOBODY, True
        self.shares = None if total is None else ChooseShares(node["divide"], total, name.slot)
        self.is_listed |= total is not None or self.condition is not None
        if self.condition is not None:
            self.count = CountIf(count, self.condition)
        name.mentioned = self.is_listed

    def wanted(self, world: World, frame: Frame) -> i64:
        if self.mode_slot != NOBODY and self.mode not in frame.slots[self.mode_slot]:
            return 0
        count, shares = self.count.value(world, frame), self.shares
        return count if shares is None else min(count, shares.total.value(world, frame))

    def possible(self, world: World, frame: Frame) -> bool:
        is_plain = (
            not self.up_to and len(frame.slots[self.slot]) == 0 and not world.config.restricts
        )
        if is_plain and self.wanted(world, frame) == 1:
            return self.filter.any(world, frame)
        return super().possible(world, frame)

    def candidates(self, world: World, frame: Frame) -> list[i64]:
        refs = super().candidates(world, frame)
        if world.config.restricts:
            return [ref for ref in refs if draft_forbidder(world, frame, ref) is None]
        return refs

    def allows(self, world: World, frame: Frame, ref: i64) -> bool:
        """Whether a thing is a legal target."""
        if not self.filter.includes(world, frame, ref):
            return False
        return not world.config.restricts or draft_forbidder(world, frame, ref) is None

    def forbidder(self, world: World, frame: Frame) -> Hook | None:
        """A restriction that rules out something which would otherwise do."""
        for ref in self.filter.select(world, frame) if world.config.restricts else []:
            hook = draft_forbidder(world, frame, ref)
            if hook is not None:
                return hook
        return None

    def obstacle(self, world: World, frame: Frame) -> str:
        reason = f"it needs {self.wording}, and has no legal choice"
        hook = self.forbidder(world, frame)
        return reason if hook is None else f"{reason}: {why_forbidden(world, hook)}"

    def prompt(self, observer: Observer, frame: Frame) -> str:
        name, program = observer.name(frame.source, observer.seat), frame.program
        source = observer.world.find(frame.source)
        if not program.path and source is not None and source.card.id != program.card:
            name = observer.world.config.cards[program.card].name  # The face that is being played.
        return f"Choose {self.wording} for {name}."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == PASS:
            return super().explain(observer, frame, option)
        ref = value_of(option)
        source = observer.thing(frame.source)
        text = f"target {observer.label(ref)}"
        targets = (observer.thing(ref),)
        return Option(self.verb, text, source.card, source, targets, intent=self.intent())


def _check_targetable(node: Node, found: Filter) -> None:
    for kind in found.kinds:
        if kind.untargetable:
            node.report(kind.untargetable)
    for zone in [zone for zone in found.zones if zone.sight != PUBLIC][:1]:
        node.report(f'a card in a {zone.name} is secret and cannot be targeted: use "choose"')
    if not node.has("in") and len({kind.zone for kind in found.kinds if kind.zone}) > 1:
        node.report("these kinds are in different zones: one target is in one zone")


def read_targets(node: Node, mode_slot: i64 = NOBODY, mode: i64 = 0) -> list[ChooseTargets]:
    targets = node.get("targets", {})
    words = {**({} if node.path else node.vocabulary.implied_targets(node)), **targets.value}
    read = [_read_target(targets.get(w, words[w]), w, mode_slot, mode) for w in words]
    return [target for target in read if target is not None]


def _read_target(node: Node, word: str, mode_slot: int, mode: int) -> ChooseTargets | None:
    return node.attempt(lambda spec: ChooseTargets(spec, word, mode_slot, mode))


def unmentioned(targets: list[ChooseTargets], has_host: bool = False) -> list[str]:
    """Text for the targets that no effect brings in, such as those that an ability awaits."""
    clauses: list[str] = []
    for each in targets:
        if each.shares is not None:
            clauses.append(f"divide {each.shares.total.text} as you choose among {each.wording}")
        elif each.is_listed or not each.name.mentioned:
            clauses.append(f"choose {each.wording if each.is_listed else each.name.first}")
            clauses[-1] += " as its host" * (has_host and each is targets[0])
            each.name.mentioned = True
        if each.condition is not None:
            clauses[-1] = f"if {each.condition.text}, {clauses[-1]}"
    return clauses


@final
class ModeEvent(EventKind):
    """`details` holds the mode."""

    def chosen(self, world: World, event: Event) -> dict[str, int]:
        return {"mode": event.details[0]}


MODE_CHOSEN: Final = ModeEvent("choose", "{seat} chooses for {source}: {word}.")


@final
class ChooseMode(LocalChoice):
    """The mode of a play, or in mid-resolution a type or one of several lists of effects."""

    def __init__(self, path: str, slot: i64, chooser: Things, is_drafted: bool = False) -> None:
        super().__init__(path, "mode", chooser, slot)
        self.is_drafted = is_drafted
        self.texts: list[str] = []
        self.words: list[str] = []  # The types, if that is what it chooses among.
        self.offered: i64 = NOBODY  # The local with the only modes that can be picked, if any.

    def options(self, world: World, frame: Frame) -> list[i64]:
        if self.offered != NOBODY:
            return [make_option(NUMBER, mode) for mode in frame.slots[self.offered]]
        return [make_option(NUMBER, mode) for mode in range(1, len(self.texts) + 1)]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        mode = value_of(option)
        frame.set_one(self.slot, mode)
        if world.log is not None and not self._is_kept() and world.config.revision > 1:
            text = truncated(self.texts[mode - 1])
            event = Event(MODE_CHOSEN, self.seat(world, frame), NOBODY, frame.source, word=text)
            event.details = [mode]
            record(world, event)

    def _is_kept(self) -> bool:
        """Whether the answer matters for longer than it takes to jump to its effects."""
        return self.is_drafted or len(self.words) > 0

    def _kept_mode(self, frame: Frame) -> i64:
        mode = frame.number(self.slot)
        if 0 < mode <= len(self.texts) and self._is_kept():
            return mode
        return 0

    def shown(self, frame: Frame) -> dict[str, int]:
        mode = self._kept_mode(frame)
        if mode == 0:
            return NO_VALUES
        return {f"chosen_type.{self.words[mode - 1]}": 1} if self.words else {"mode": mode}

    def announced(self, frame: Frame) -> str:
        mode = self._kept_mode(frame)
        return truncated(self.texts[mode - 1]) if mode else ""

    def obstacle(self, world: World, frame: Frame) -> str:
        return "none of its modes can be completed"

    def prompt(self, observer: Observer, frame: Frame) -> str:
        prompt = f"Choose one for {observer.name(frame.source, observer.seat)}"
        if observer.seat == frame.controller:
            return f"{prompt}."
        return f'{prompt}, where "you" is {observer.name(frame.controller)}.'

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        mode = value_of(option)
        return self.about(observer, frame, self.texts[mode - 1], str(mode))


@final
class ChooseModes(LocalChoice):
    """Several different modes of a play, which happen in the order in which they are printed."""

    def __init__(self, node: Node, slot: i64) -> None:
        super().__init__(node.where(), "mode", YOU, slot)
        self.is_unordered = True
        self.texts: list[str] = []
        count = node.spelt_out({"equals": node.value}) if not _has_bounds(node) else node
        count.check(BOUNDS)
        self.bounds = Bounds(count)

    def how_many(self) -> str:
        """Such as "two" and "one or more"."""
        least, most = self.bounds.least, self.bounds.most
        low, high = [number_word("" if each is None else each.text) for each in (least, most)]
        if least is most:
            return low
        if least is None:
            return f"up to {high}"
        if most is None:
            return f"at least {low}" if least.is_phrase() else f"{low} or more"
        return f"{low} or {high}" if (low, high) == ("one", "two") else f"from {low} to {high}"

    def _limits(self, world: World, frame: Frame) -> tuple[int, int]:
        least, most = self.bounds.least, self.bounds.most
        room = len(self.texts) if most is None else min(most.value(world, frame), len(self.texts))
        return 0 if least is None else min(least.value(world, frame), room), room

    def needed(self, world: World, frame: Frame) -> bool:
        return len(frame.slots[self.slot]) < self._limits(world, frame)[1]

    def options(self, world: World, frame: Frame) -> list[i64]:
        chosen = frame.slots[self.slot]
        modes = [mode for mode in range(1, len(self.texts) + 1) if mode not in chosen]
        options = [make_option(NUMBER, mode) for mode in modes]
        return [PASS, *options] if len(chosen) >= self._limits(world, frame)[0] else options

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        if option != PASS:
            frame.set(self.slot, sorted([*frame.slots[self.slot], value_of(option)]))
            frame.repeat()

    def shown(self, frame: Frame) -> dict[str, int]:
        return {f"mode.{mode}": 1 for mode in frame.slots[self.slot]} or NO_VALUES

    def announced(self, frame: Frame) -> str:
        return truncated("; ".join([self.texts[mode - 1] for mode in frame.slots[self.slot]]))

    def obstacle(self, world: World, frame: Frame) -> str:
        return "too few of its modes can be completed"

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Choose a mode for {observer.name(frame.source, observer.seat)}."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == PASS:
            return Option("done", "no more" if frame.slots[self.slot] else "none")
        mode = value_of(option)
        return self.about(observer, frame, self.texts[mode - 1], str(mode))


def _has_bounds(node: Node) -> bool:
    return any(node.has(key) for key in BOUNDS.fields)


@final
class Resolve(Op):
    """The first op of a resolution: it looks again at a trigger's "if" (K11) and at targets."""

    def __init__(self, targets: list[ChooseTargets], condition: Condition | None) -> None:
        super().__init__("resolve")
        self.targets = targets
        self.condition = condition

    def run(self, world: World, frame: Frame) -> None:
        condition = self.condition
        if condition is not None and not condition.holds(world, frame):
            _fizzle(world, frame, LAPSED)
            return
        chosen = 0
        legal = 0
        for target in self.targets:
            refs = frame.slots[target.slot]
            chosen += len(refs)
            for ref in refs:
                if target.allows(world, frame, ref):
                    legal += 1
                else:
                    if target.shares is not None:
                        target.shares.drop(frame, ref)
                    frame.set(target.slot, [r for r in frame.slots[target.slot] if r != ref])
        if chosen > 0 and legal == 0:
            _fizzle(world, frame, FIZZLED)
        else:
            announce_resolution(world, frame)


def _fizzle(world: World, frame: Frame, why: EventKind) -> None:
    world.drop_frame()
    remove_item(world, world.get(frame.item), why, NOBODY)
