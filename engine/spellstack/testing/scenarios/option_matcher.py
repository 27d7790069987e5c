"""Finds the option that a step's words mean, and the words for an option.

It goes by the options' data, so the same code serves every game.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from spellstack.effects.queries.pickers import are_alike
from spellstack.effects.queries.targets import ChooseMode
from spellstack.effects.verbs.stack import ChooseNewTargets
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import PICK, make_option, pile_of, seat_name, serial_of
from spellstack.kernel.world import World
from spellstack.staging.object_names import Malformed, ObjectName, names_for, seat_named
from spellstack.state import State, world_of
from spellstack.testing.scenarios.notation import KEEP, NOTHING, Play
from spellstack.text import normal
from spellstack_wire.views import Option, Thing

PRIORITY = "priority"
ORDER = "order"


class OptionMatcher:
    """It reads the open question, and changes nothing."""

    def __init__(self, state: State, known_cards: Mapping[str, object]) -> None:
        self.state = state
        self.world: World = world_of(state)
        self.known_cards = known_cards

    def question(self) -> str:
        """The kind of the open question; empty if there is none."""
        if self.state.over:
            return ""
        return self.state.option(self.world.options[-1]).verb if self.world.frames else PRIORITY

    def is_choosing(self) -> bool:
        return self.question() not in (PRIORITY, "")

    def words_for(self, number: int) -> str | None:
        """What a step says for an option: after the player at priority, or else as an answer."""
        option = self.state.option(number)
        if self.question() == PRIORITY:
            return "pass" if option.verb == "pass" else self._words_for_start(number, option)
        thing = _picked(option)
        nothing = KEEP if isinstance(self.choice(), ChooseNewTargets) else "none"
        words = [nothing] if option.verb == "done" else []
        if thing is not None and thing.kind == "player":
            words.append(seat_name(thing.seat or 0))
        words += [*map(str, self._names(thing)), *filter(None, [option.value])]
        return next((word for word in words if self.find(normal(word)) == number), None)

    def _words_for_start(self, number: int, option: Option) -> str | None:
        if (seat := _aimed_seat(option)) is not None:
            return f"{option.verb} {seat_name(seat)}"
        zone = option.source.zone if option.source else None
        ability = (f" ability {option.value}", {"ability": [option.value or ""]})
        for name in self._names(option.source):
            for text, clauses in [("", {}), ability, (f" from {zone}", {"zone": [zone or ""]})]:
                play = Play(self.world.asked, option.verb, [str(name)], clauses)
                if self.starting(play) == number:
                    return f"{option.verb} {name}{text}"
        return None

    def _names(self, thing: Thing | None) -> list[ObjectName]:
        if thing is None or thing.card is None:
            return []
        for obj in ObjectName(thing.card).anywhere(self.world):
            if serial_of(obj.ref) == thing.id:
                return names_for(self.world, obj)
        return [ObjectName(thing.card)]

    def starting(self, play: Play) -> int | None:
        options = {number: self.state.option(number) for number in self.state.options()}
        options = {number: option for number, option in options.items() if option.verb == play.verb}
        if (seat := seat_named(play.words[0], self.world.config.players)) is not None:
            return next((n for n, each in options.items() if _aimed_seat(each) == seat), None)
        name = ObjectName.parse(play.words[0], self.known_cards)
        own = name if name.controller is not None else replace(name, controller=play.seat)
        for number, option in options.items():
            is_nobodys = option.source is not None and option.source.seat is None
            if _starts(option, name if is_nobodys else own, self.world, play.clauses):
                return number
        # A permission may cover another player's card.
        others = (n for n, each in options.items() if _starts(each, name, self.world, play.clauses))
        return next(others, None)

    def choice(self) -> Op | None:
        """The op that asks."""
        frame = self._frame()
        return frame and frame.program.ops[frame.position]

    def _frame(self) -> Frame | None:
        """The one that asks."""
        return self.world.frames[-1] if self.world.frames and not self.state.over else None

    def is_drafting(self) -> bool:
        frame = self._frame()
        return frame is not None and frame.drafting() and frame.program.voluntary

    def asking(self) -> object:
        """The same for all the answers to one choice."""
        frame = self._frame()
        return frame and (frame.program, frame.position, frame.item)

    def find(self, word: str) -> int | None:
        if (number := self._plain_pick(word)) is not None:
            return number
        choice = self.choice()
        if isinstance(choice, ChooseNewTargets) and word == KEEP:
            word = "none"
        if isinstance(choice, ChooseMode) and word in choice.words:
            word = str(choice.words.index(word) + 1)
        options = {number: self.state.option(number) for number in self.state.options()}
        for number, option in options.items():
            if normal(option.value or "") == word or (word in NOTHING and option.verb == "done"):
                return number
        picks = {number: thing for number, option in options.items() if (thing := _picked(option))}
        seat = seat_named(word, self.world.config.players)
        if seat is not None:
            return next((n for n, t in picks.items() if (t.kind, t.seat) == ("player", seat)), None)
        try:
            name = ObjectName.parse(word, self.known_cards)
        except Malformed:
            return None
        by_id = {thing.id: number for number, thing in reversed(picks.items())}
        found = [by_id[each] for each in _offered_ids(name, self.world) if each in by_id]
        if not found and self.question() == ORDER:  # Its source may have left.
            found = [number for number, option in options.items() if option.card == name.card]
            found = found[(name.ordinal or 1) - 1 :]
        return found[0] if found else None

    def _plain_pick(self, word: str) -> int | None:
        """The usual case of `find`, which spares explaining each option on a deep stack."""
        if word not in self.known_cards:
            return None
        obj = ObjectName.parse(word, self.known_cards).first(self.world)
        if obj is None or (number := make_option(PICK, obj.ref)) not in self.world.options:
            return None
        thing = _picked(self.state.option(number))
        return number if thing and thing.id == serial_of(obj.ref) else None


def _starts(
    option: Option, name: ObjectName, world: World, clauses: Mapping[str, list[str]]
) -> bool:
    source = option.source
    if source is None or clauses.get("zone", [source.zone]) != [source.zone]:
        return False
    if clauses.get("ability", [option.value]) != [option.value]:
        return False
    if not world.config.alters and source.card != name.card:
        return False
    if not world.config.alters and source.zone == "hand":  # This spares a search of deep piles.
        return name.controller in (None, source.seat)
    return any(each == source.id for each in _offered_ids(name, world))


def _offered_ids(name: ObjectName, world: World) -> Iterator[int]:
    """Of the cards that a name means. Copies in a hand are offered as one, so also of the first."""
    for obj in name.anywhere(world):
        yield serial_of(obj.ref)
        pile = pile_of(obj.ref)
        if name.ordinal and world.config.pile_zones[pile].is_hand():
            yield from (serial_of(o.ref) for o in world.piles[pile] if are_alike(obj, o))


def _aimed_seat(option: Option) -> int | None:
    """The player whom an option is aimed at, if it starts with no card."""
    return option.targets[0].seat if option.source is None and option.targets else None


def _picked(option: Option) -> Thing | None:
    if option.targets:
        return option.targets[0]
    return option.source if option.verb in (ORDER, "buy") else None
