"""Writes a position down: as a `given` that may rebuild it, and as an `expect` that checks it."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from spellstack.effects.syntax.shapes import MAX_NUMBER
from spellstack.kernel.alterations import face_up_card, knows_face
from spellstack.kernel.objects import FACE_DOWN, Obj
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY, is_seat, pile_of, seat_name
from spellstack.loading.definition import Definition
from spellstack.staging.card_builder import paid_slots
from spellstack.staging.names import common_zones, fixed_sections, listed_cards, player_zones
from spellstack.staging.object_names import names_for
from spellstack.state import State, world_of
from spellstack.testing.scenarios.assertions import facts_of
from spellstack_tools.authoring.capture.compare import X, is_remembered, tracked_home_zones

Json = dict[str, Any]


def open_question(state: State) -> Json:
    facts = facts_of(state)
    return {key: facts[key] for key in ("asked", "question", "options")}


class Snapshot:
    def __init__(self, definition: Definition, state: State) -> None:
        self.definition = definition
        self.rules = definition.rules
        self.state = state
        self.world = world_of(state)
        self.fixed = fixed_sections(definition)
        self.seats = range(self.world.config.players)

    def given(self) -> Json:
        """It leaves out what a `given` cannot say, so whoever uses it must check it."""
        world, chance = self.world, self.world.chance
        given: Json = {"turn": world.turn, "active": seat_name(world.active)}
        given |= {seat_name(seat): self._given_player(seat) for seat in self.seats}
        given |= self._given_common()
        arrivals = [obj.controller for obj in world.play if obj.card.info.type not in self.fixed]
        if arrivals != sorted(arrivals):
            given["arrivals"] = list(map(seat_name, arrivals))
        words = (chance.a, chance.b, chance.c, chance.d)
        return given | {"chance": "".join(f"{word:08x}" for word in words)}

    def expectation(self) -> Json:
        facts, world = facts_of(self.state), self.world
        expected: Json = {"turn": facts["turn"], "step": facts["step"]}
        if self.state.over:
            expected["outcome"] = facts["outcome"]
        else:
            expected |= open_question(self.state) if world.frames else {"priority": facts["asked"]}
        expected["stack"] = _counted({"card": obj.card.id} for obj in reversed(world.stack))
        return expected | {seat_name(seat): self._expected_player(seat) for seat in self.seats}

    def _given_common(self) -> Json:
        """The shared decks, and the other zones of nobody's that have changed since set-up."""
        start = self.world.copy()
        for pile in start.piles:
            pile.clear()
        self.rules.set_up(start)
        given: Json = {}
        for name, zone in common_zones(self.definition).items():
            now, then = (
                [
                    self._given_card(obj, NOBODY)
                    for obj in listed_cards(self.definition, world, zone)
                ]
                for world in (self.world, start)
            )
            if now and (zone.arranged or now != then):
                given[name] = _counted(now)
        return given

    def _place(self, obj: Obj) -> int | str:
        board = self.state.game.board
        names: dict[int, str] = {spot.place: spot.name for spot in board.spots} if board else {}
        return names.get(obj.place, obj.place)

    def _given_player(self, seat: int) -> Json:
        player = {key: value for key, value in self._values(seat, {}).items() if value != {}}
        for obj in self.world.play:
            if obj.card.info.type in self.fixed and obj.owner == seat:
                card = self._given_card(obj, seat)
                if obj.card.info.type == self.definition.traits.pawn_section:
                    player["at"] = card.pop("place")
                [player[obj.card.info.type]] = _counted([card])
        for name, zone in player_zones(self.rules).items():
            cards = listed_cards(self.definition, self.world, zone, seat)
            entries = [self._given_card(obj, seat) for obj in cards]
            if entries or name == self.rules.deck.name:
                player[name] = _counted(entries)
        return player

    def _expected_player(self, seat: int) -> Json:
        player = self._values(seat, self.rules.player_values(self.world, seat))
        for obj in self.world.play:
            if obj.controller == seat and obj.card.info.type == self.definition.traits.pawn_section:
                player["at"] = self._place(obj)
        for name, zone in player_zones(self.rules).items():
            cards = listed_cards(self.definition, self.world, zone, seat)
            if name == self.rules.play_zone.name:
                player[name] = _counted(map(self._expected_card, cards))
            elif name == self.rules.hand.name:
                player[name] = _counted({"card": obj.card.id} for obj in cards)
            elif cards:
                player[name] = len(cards)
        return player

    def _values(self, seat: int, shown: dict[str, int]) -> Json:
        values: Json = {}
        for value in self.rules.values:
            amount = shown.get(value.name, self.world.value(seat, value))
            group, _, member = value.name.partition(".")
            if value.per_turn or abs(amount) > MAX_NUMBER:
                continue
            if member:
                values.setdefault(group, {}).update({member: amount} if amount else {})
            else:
                values[group] = amount
        if counters := self.world.counters_of(seat):
            values["counters"] = counters
        return values

    def _marks(self, obj: Obj) -> Json:
        marks: Json = {"card": obj.card.id}
        if obj.place != NOBODY:
            marks["place"] = self._place(obj)
        marks |= {name: True for name, flag in self.rules.flags.items() if obj.flags & flag}
        if obj.flags & FACE_DOWN:
            marks |= {"card": face_up_card(obj).id, "face_down": obj.card.id}
        if obj.counters:
            marks["counters"] = dict(obj.counters)
        if obj.host != NOBODY and (host := self._name(obj.host)):
            marks["host"] = host
        return marks

    def _expected_card(self, obj: Obj) -> Json:
        shown = self.rules.shown_values(self.world, obj)
        changed = {
            stat.name: shown[stat.name]
            for stat in self.rules.stats
            if shown.get(stat.name, -1) not in (-1, obj.card.printed(stat)) and not stat.keyword
        }
        return self._marks(obj) | changed

    def _given_card(self, obj: Obj, seat: int) -> Json:
        config, card = self.world.config, self._marks(obj)
        if obj.damage:
            card["damage"] = obj.damage
        if obj.controller != seat:
            card["controller"] = seat_name(obj.controller)
        if obj.owner != obj.controller:
            card["owner"] = "none" if obj.owner == NOBODY else seat_name(obj.owner)
        home = config.pile_zones[obj.home].name
        if home in tracked_home_zones(self.definition) and obj.home != pile_of(obj.ref):
            card["from"] = home
        if obj.known != config.pile_observers[pile_of(obj.ref)]:
            knowers = [seat_name(each) for each in self.seats if obj.known >> each & 1]
            card["known_to"] = "all" if obj.known == EVERYONE else knowers
        told = [each for each in self.seats if knows_face(obj, each)]
        if obj.altered and obj.flags & FACE_DOWN and told != [obj.controller]:
            card["known_to"] = "all" if obj.altered.told == EVERYONE else [*map(seat_name, told)]
        if pile_of(obj.ref) != PLAY:
            return card
        if not obj.counters and self._enters_with_counters(obj):
            card["counters"] = {}
        return card | self._choices(obj)

    def _enters_with_counters(self, obj: Obj) -> bool:
        world = self.world.copy()
        twin = world.edit(obj.ref)
        self.rules.prepare_entry(world, twin)
        return bool(twin.counters)

    def _choices(self, obj: Obj) -> Json:
        frame, choices = obj.frame, dict[str, Any]()
        if frame is None:
            return choices
        names = frame.program.locals.names
        if X in names and frame.slots[names.index(X)]:
            choices["x"] = frame.slots[names.index(X)][0]
        slots = paid_slots(obj.card) if frame.program is obj.card.program else {}
        if paid := {name: frame.number(slot) for name, slot in slots.items() if frame.slots[slot]}:
            choices["paid"] = paid
        if any(is_remembered(self.world, obj.card.id, names[at]) for at in frame.program.targets):
            choices["targets"] = [name for ref in frame.targets() if (name := self._name(ref))]
        return choices

    def _name(self, ref: int) -> str | None:
        if is_seat(ref):
            return seat_name(ref)
        obj = self.world.find(ref)
        names = [] if obj is None else names_for(self.world, obj)
        # With its controller, a name does not depend on the order in which the players are listed.
        sure = (name for name in names if name.controller is not None)
        return next((str(name) for name in sure if name.first(self.world) is obj), None)


def _counted(cards: Iterable[Json]) -> list[Any]:
    """A bare id where that says it all, and a count for a long run."""
    entries: list[Any] = []
    for card, run in groupby(cards):
        count = len(list(run))
        if count > 3:
            entries.append({**card, "count": count})
        else:
            entries += [card if len(card) > 1 else card["card"]] * count
    return entries
