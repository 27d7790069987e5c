"""The selectors, attributes and conditions that both games have, or build theirs on."""

from typing import final

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.queries.filters import read_filter
from spellstack.effects.queries.selectors import SingleThing
from spellstack.effects.syntax.english import is_
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import BOTH, PLAYERS, Amount, Attribute, Condition, Things
from spellstack.games.adventure.rules import adventure_of
from spellstack.kernel.definitions import Stat
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.world import World


@final
class Foe(SingleThing):
    def first(self, world: World, frame: Frame) -> i64:
        return adventure_of(world).foe_of(world, frame.controller)


@final
class Near(Things):
    def __init__(self, node: Node, within: Amount, where: str) -> None:
        self.among = read_filter(node["near"])
        self.within = within
        self.where = where
        super().__init__(f"{self.among.text} {where}", self.among.holds)
        self.zone, self.group = self.among.zone, f"{self.among.plural} {where}"

    def select(self, world: World, frame: Frame) -> list[i64]:
        rules, hexes = adventure_of(world), self.within.value(world, frame)
        refs = self.among.select(world, frame)
        return [ref for ref in refs if rules.is_near(world, frame.controller, ref, hexes)]

    def one(self) -> str:
        return f"{self.among.one()} {self.where}"


@final
class PlayerStat(Attribute):
    """A stat of players, and of the cards of some types too."""

    def __init__(self, stat: Stat, about: str, types: i64 = 0) -> None:
        super().__init__(stat.text, BOTH if types else PLAYERS, about)
        self.stat = stat
        self.types = types

    def of_seat(self, world: World, seat: i64) -> i64:
        return adventure_of(world).stat_of_player(world, seat, self.stat)

    def of_object(self, world: World, obj: Obj) -> i64:
        if not obj.card.type_bit & self.types:
            return 0
        return max(stat_of(world, obj, self.stat), 0)


@mypyc_attr(allow_interpreted_subclasses=True)
class PlayerCondition(Condition):
    """Holds if any of `who` fits any of the words under a key. `phrase` says what they are then."""

    def __init__(self, node: Node, key: str, phrase: str) -> None:
        self.words = [item.word() for item in node[key].items()]
        if not self.words:
            node[key].report("expected at least one word")
        self.who = node.get("who", "you").players()
        subject = is_(self.who.one())
        super().__init__(f"{subject} {phrase}", f"{subject} not {phrase}")

    def fits(self, world: World, seat: i64, word: str) -> bool:
        raise NotImplementedError

    def holds(self, world: World, frame: Frame) -> bool:
        for seat in self.who.seats(world, frame):
            for word in self.words:
                if self.fits(world, seat, word):
                    return True
        return False
