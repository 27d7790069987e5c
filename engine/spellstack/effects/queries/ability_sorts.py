"""Sorts of ability, such as activated ones or death triggers, and the cards that have them."""

from typing import Final, final

from spellstack.effects.queries.criteria import Criterion
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Things
from spellstack.kernel.events import EventKind, Reaction
from spellstack.kernel.hooks import frame_for
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.programs import Frame, Program
from spellstack.kernel.refs import EVERYONE, PLAY, pile_of
from spellstack.kernel.world import World

ACTIVATED: Final = "activated"
SORT: Final = shapes.WORD.of("ability_sort")


@final
class AbilitySort:
    def __init__(self, node: Node, may_be_activated: bool = True) -> None:
        events = node.vocabulary.events
        names = [name for name, word in events.items() if word.is_told]
        names += [ACTIVATED] * may_be_activated
        sort = "sort of ability" if may_be_activated else "event"
        key = node.look_up({name: name for name in names}, sort)
        self.kind: EventKind | None = None if key == ACTIVATED else events[key].kind
        name = spoken(key)
        self.plural = "activated abilities" if self.kind is None else f'"{name}" triggers'

    def takes(self, ability: Program) -> bool:
        kind = self.kind
        if kind is None:
            return ability.voluntary
        if not isinstance(ability, Reaction):
            return False
        return ability.channel == kind.after and ability.is_own and not ability.once

    def frames(self, world: World, obj: Obj) -> list[Frame]:
        """Those that a card has in play, or else would have there. They must not be written to."""
        card = obj.card
        found: list[Frame] = []
        printed = card.own_abilities
        if pile_of(obj.ref) == PLAY and world.find(obj.ref) is not None:
            world.effort += len(world.all_hooks) >> 2
            for hook in world.all_hooks:
                is_its_own = hook.holder == obj.ref and hook.frame.source == obj.ref
                if is_its_own and self.takes(hook.ability) and hook.stamp not in world.suppressed:
                    found.append(hook.frame)
        elif not card.is_blank:
            printed = card.abilities + printed
        for ability in printed:
            if self.takes(ability) and not obj.flags & ABILITY:
                found.append(frame_for(ability, obj.controller, obj.ref, obj.frame))
        return found


@final
class HasAbility(Criterion):
    def __init__(self, node: Node) -> None:
        self.sort = AbilitySort(node)
        super().__init__("", f"with {self.sort.plural}")

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        return len(self.sort.frames(world, obj)) > 0


def open_cards(world: World, frame: Frame, things: Things) -> list[Obj]:
    """The cards among some things that all can see, as they are or last were (K8)."""
    found: list[Obj] = []
    for ref in things.select(world, frame):
        obj = world.last_known(ref)
        if obj is not None and obj.known == EVERYONE and not obj.flags & ABILITY:
            found.append(obj)
    return found
