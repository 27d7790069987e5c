"""What it is worth to one character to gain or lose a thing, or to fight."""

from itertools import accumulate
from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.actions import QUICK
from spellstack.effects.abilities.grants import Modify
from spellstack.effects.abilities.statics import StaticModifier
from spellstack.effects.queries.selectors import Itself
from spellstack.games.adventure.pawns import all_held
from spellstack.games.realm import definitions
from spellstack.games.realm.definitions import CRAFT, FACES, STRENGTH, RealmCard, card_of
from spellstack.games.realm.heuristics.prices import Prices
from spellstack.games.realm.mechanics import combat, players
from spellstack.games.realm.mechanics.spells import has_room
from spellstack.kernel.modifiers import ADD
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

# In percent: what a stat is worth at each level, where the late points add less to a trial's odds,
LEVELS: Final[list[i64]] = list(accumulate([0, *[100] * 8, 85, 70, 55, 42, 30, 20, 12, 6, 3, 1]))
# what each purse is worth in coins,
PURSES: Final[list[i64]] = list(accumulate([0, 100, 100, 90, 90, 80, 50, 40, 30, 20, 10]))
# and how much of all that a character has gained is at risk with so many lives.
RISKS: Final[list[i64]] = [100, 25, 9, 3, 1, 0]
AMPLE_LIVES: Final[i64] = 6
WEAK: Final[i64] = 4  # A character's growth is how far its higher stat has come from this,
STRONG: Final[i64] = 11  # up to this.


def look_up(table: list[i64], at: i64) -> i64:
    return table[min(max(at, 0), len(table) - 1)]


def percent_up_to(dice: i64, most: i64) -> i64:
    """The chance that some dice add up to no more than a number."""
    return 100 * look_up(_TOTALS[dice], most) // _TOTALS[dice][-1]


def percent_to_beat(lead: i64) -> i64:
    """One die less another is two dice less 7."""
    return percent_up_to(2, FACES + lead)


def _running_totals(dice: int) -> list[i64]:
    ways: list[i64] = [1]
    for _ in range(dice):
        ways = [sum(ways[max(total - FACES, 0) : total]) for total in range(len(ways) + FACES)]
    return list(accumulate(ways))


_TOTALS: Final = [_running_totals(dice) for dice in range(FACES + 1)]


@final
class Hero:
    def __init__(self, world: World, seat: i64, prices: Prices) -> None:
        self.world: Final = world
        self.seat: Final = seat
        self.prices: Final = prices
        self.strength: Final = players.stat_of_player(world, seat, STRENGTH)
        self.craft: Final = players.stat_of_player(world, seat, CRAFT)
        self.fight_strength: Final = combat.fight_stat(world, seat, False)
        self.fight_craft: Final = combat.fight_stat(world, seat, True)
        self.lives: Final = min(world.value(seat, definitions.LIVES), AMPLE_LIVES)
        self.held: Final = all_held(world, seat, definitions.BELONGINGS)
        self.talismans: Final[i64] = len(players.talismans_of(world, seat))
        self.is_attuned: Final = players.is_attuned(world, seat)
        self.is_haunted: Final = any(card_of(obj).is_haunting for obj in self.held)
        self.growth: Final[i64] = min(max(self.strength, self.craft, WEAK), STRONG) - WEAK

        # One who has far to grow does that on the way, so the quest is less pressing.
        self.of_a_talisman: Final[i64] = prices.talisman + prices.ready_talisman * self.growth
        self.per_step: i64 = max(prices.idle_step + self.growth, 1)
        self.of_the_quest: i64 = 0
        if self.talismans:
            self.per_step = max(prices.step + prices.ready_step * self.growth, 1)
            self.of_the_quest = self.of_a_talisman + 2 * prices.attuning * int(self.is_attuned)
        self.stake: Final[i64] = self.of_the_quest + prices.main_stat * (self.growth + 1)
        self.of_a_point: Final[i64] = max(self.of_stats(1, 0), self.of_stats(0, 1))

    def of_stats(self, strength: i64, craft: i64) -> i64:
        after = self._of_levels(self.strength + strength, self.craft + craft)
        return after - self._of_levels(self.strength, self.craft)

    def _of_levels(self, strength: i64, craft: i64) -> i64:
        total = self.prices.main_stat * look_up(LEVELS, max(strength, craft))
        total += self.prices.other_stat * look_up(LEVELS, min(strength, craft))
        return (total + self.prices.fight_point * look_up(LEVELS, strength)) // 100

    def of_lives(self, change: i64) -> i64:
        after = min(max(self.lives + change, 0), AMPLE_LIVES)
        safety = look_up(RISKS, self.lives) - look_up(RISKS, after)
        return self.prices.spare_life * (after - self.lives) + self.stake * safety // 100

    def of_change(self, what: str, change: i64) -> i64:
        if what == "life" or what == definitions.LIVES.name:
            return self.of_lives(change)
        if what == STRENGTH.name:
            return self.of_stats(max(change, 1 - self.strength), 0)
        if what == CRAFT.name:
            return self.of_stats(0, max(change, 1 - self.craft))
        if what == definitions.TROPHIES.name:
            return change * self.of_stats(1, 0) // (combat.TROPHY_PRICE + 1)
        if what == definitions.GOLD.name:
            gold = self.world.value(self.seat, definitions.GOLD)
            coins = look_up(PURSES, gold + change) - look_up(PURSES, gold)
            return self.prices.coin * coins // 100
        return self.prices.trinket * min(change, int(has_room(self.world, self.seat)))

    def of_getting(self, card: RealmCard) -> i64:
        if card.is_talisman and not self.talismans:
            return self.of_a_talisman
        if card.type_bit == definitions.QUEST:
            return 0 if self.talismans else self.of_a_talisman * self.prices.quest // 100
        if card.is_clinging or card.is_haunting:
            return -self.prices.turn * (2 if card.is_haunting else 1)
        total = self.prices.trinket + self.of_stats(card.printed(STRENGTH), card.printed(CRAFT))
        return total + self.prices.fight_point * card.printed(definitions.FIGHT_STRENGTH)

    def of_finding(self, obj: Obj) -> i64:
        """With a full pack, something must be left behind for it (R5)."""
        gain, burdens = self.of_getting(card_of(obj)), list(filter(players.is_burden, self.held))
        room = players.stat_of_player(self.world, self.seat, definitions.PACK) - len(burdens)
        return (
            max(gain - 2 * self.prices.trinket, 0) if players.is_burden(obj) and room < 1 else gain
        )

    def of_losing(self, card: RealmCard) -> i64:
        is_last = card.is_talisman and self.talismans == 1
        return -self.of_the_quest if is_last else -self.of_getting(card)

    def lead_over(self, card: RealmCard) -> i64:
        """In a fight with an enemy, whose abilities are not in force until it is met."""
        stat = CRAFT if card.type_bit == definitions.SPIRIT else STRENGTH
        might = card.printed(stat)
        for ability in card.abilities:
            if isinstance(ability, StaticModifier) and ability.stat is stat:
                frame = ability.start(self.seat, NOBODY)
                if isinstance(ability.on, Itself) and ability.holds(self.world, frame):
                    might = ability.operand(self.world, frame) + might * int(ability.layer == ADD)
        return (self.fight_craft if stat is CRAFT else self.fight_strength) - might

    def of_fighting(self, card: RealmCard, bounty: i64) -> i64:
        lead = self.lead_over(card)
        prize = bounty + self.of_change(definitions.TROPHIES.name, card.printed(STRENGTH))
        return (percent_to_beat(lead) * prize + percent_to_beat(-lead) * self.of_lives(-1)) // 100

    def of_attacking(self, seat: i64) -> i64:
        """A rival's loss or gain counts for less, the more players there are."""
        rival, rivals = Hero(self.world, seat, self.prices), self.world.config.players - 1
        lead = self._utmost_strength() - rival._utmost_strength()
        won = percent_to_beat(lead) * self._of_spoils(rival, rivals, 1)
        return (won - percent_to_beat(-lead) * rival._of_spoils(self, 1, rivals)) // (100 * rivals)

    def _utmost_strength(self) -> i64:
        """In a fight, with what its activated abilities can add."""
        total = self.fight_strength
        for hook in self.world.hooks[QUICK]:
            for op in hook.ability.ops:
                if isinstance(op, Modify) and hook.frame.controller == self.seat:
                    adds = op.modifiers[0].stat is definitions.FIGHT_STRENGTH
                    total += op.amount.value(self.world, hook.frame) if adds else 0
        return total

    def _of_spoils(self, loser: "Hero", gains: i64, losses: i64) -> i64:
        best = -losses * loser.of_lives(-1)
        for obj in loser.held:
            if obj.card.type_bit & definitions.OBJECTS:
                card = card_of(obj)
                best = max(best, gains * self.of_getting(card) - losses * loser.of_losing(card))
        return best
