"""Features that both duels have: life, and what abilities are in force."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.weights import Features, Tally
from spellstack.effects.abilities.actions import QUICK, SLOW
from spellstack.effects.rules import DESTROYED, rules_of
from spellstack.kernel.events import Reaction
from spellstack.kernel.modifiers import Modifier
from spellstack.kernel.programs import EFFECT
from spellstack.kernel.turns import Step
from spellstack.kernel.world import World
from spellstack.kernel.zones import ENTER, LEAVE

LIFE_STEPS: Final[list[i64]] = [4, 8, 14, 22, 34]
MAX_COUNTERS: Final[i64] = 20


@final
class DuelFeatures:
    def __init__(self, features: Features, steps: list[Step], life: int) -> None:
        self._step_channels = {step.began.after for step in steps}
        add = features.add
        self._turn = add("turn", 0)
        self._all_life = add("life", life)
        self._life = [add(f"life up to {step}", life) for step in LIFE_STEPS]
        self._static = add("static abilities", 60)
        self._activated = add("activated abilities", 100)
        self._turnly = add("triggers in each turn", 150)
        self._entry = add("triggers on entering", 0)
        self._death = add("triggers on leaving", 60)
        self._other = add("other triggers and replacements", 100)
        self._damaging = add("abilities that deal damage", 50)
        self._yielding = add("abilities that give cards or resources", 50)
        self._delayed = add("triggers left by effects", 150)
        self._counters = add("counters on cards", 10)
        self._own_counters = add("counters on the player", 0)

    def describe(self, world: World, seat: i64, tally: Tally) -> None:
        tally.add(self._turn, 1)
        life = world.value(seat, rules_of(world).life)
        tally.add(self._all_life, life)
        for index in range(len(LIFE_STEPS)):
            tally.add(self._life[index], min(life, LIFE_STEPS[index]))
        if world.counters:
            tally.add(self._own_counters, _total(world.counters_of(seat)))
        for obj in world.play:
            if obj.counters and obj.controller == seat:
                tally.add(self._counters, _total(obj.counters))
        for hook in world.all_hooks:
            if hook.frame.controller != seat:
                continue
            ability = hook.ability
            if isinstance(ability, Modifier):
                if ability.origin != EFFECT:  # What an effect has added shows in the numbers.
                    tally.add(self._static, 1)
            elif isinstance(ability, Reaction) and ability.origin == EFFECT:
                tally.add(self._delayed, 1)
            else:
                sort = self._sort_of(ability.channel)
                tally.add(sort, 1)
                if sort not in (self._entry, self._death) and ability.verbs:
                    verbs = ability.verbs
                    if "damage" in verbs:
                        tally.add(self._damaging, 1)
                    elif "draw" in verbs or "create" in verbs or "gain" in verbs:
                        tally.add(self._yielding, 1)

    def _sort_of(self, channel: i64) -> i64:
        if channel in (QUICK, SLOW):
            return self._activated
        if channel == ENTER.after:
            return self._entry
        if channel in (DESTROYED.after, LEAVE.after):
            return self._death
        if channel in self._step_channels:
            return self._turnly
        return self._other


def _total(counters: dict[str, int]) -> i64:
    return min(sum(counters.values()), MAX_COUNTERS)
