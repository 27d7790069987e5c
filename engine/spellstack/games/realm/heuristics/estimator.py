"""What a card's program is likely to bring, worked out from its ops without running them."""

from typing import Final, cast

from mypy_extensions import i64

from spellstack.effects.abilities.card_costs import CardCost
from spellstack.effects.abilities.costs import PayValue
from spellstack.effects.queries.targets import ChooseMode
from spellstack.effects.syntax.parts import Things
from spellstack.effects.verbs.branches import YES, May
from spellstack.effects.verbs.jumps import Jump, JumpUnless, JumpUnlessChosen
from spellstack.effects.verbs.picks import Roll
from spellstack.games.adventure.pawns import all_held
from spellstack.games.adventure.verbs import MissTurn
from spellstack.games.realm.definitions import GOLD, QUEST, RealmCard, card_of
from spellstack.games.realm.effects import player_verbs, services
from spellstack.games.realm.effects.places import Fight
from spellstack.games.realm.effects.tables import RollOnTable
from spellstack.games.realm.heuristics.hero import Hero, percent_up_to
from spellstack.games.realm.mechanics.combat import WON
from spellstack.games.realm.mechanics.lives import wounds_of
from spellstack.kernel.programs import Ability, Frame, Op, Program
from spellstack.kernel.refs import NOBODY, PASS, value_of

NEVER: Final[i64] = -100_000


class Estimator:
    """For one character: on average over the dice, and at best over their choices."""

    def __init__(self, hero: Hero) -> None:
        self.hero: Final = hero
        self.world: Final = hero.world
        self.prices: Final = hero.prices

    def of_program(self, program: Program | None, source: i64) -> i64:
        if program is None:
            return 0
        return self._of_ops(program.start(self.hero.seat, source), 0, len(program.ops))

    def of_enemy(self, card: RealmCard, source: i64) -> i64:
        bounty: i64 = 0
        for ability in card.abilities:
            if ability.channel == WON.after:
                bounty += self.of_program(ability, source)
        return self.hero.of_fighting(card, bounty)

    def of_answer(self, frame: Frame, choice: Op, at: i64, option: i64) -> i64:
        """For a mode, or for a `may` by what it gains over declining. Its branches follow `at`."""
        if isinstance(choice, ChooseMode):
            return self._of_branch(frame, at, choice.slot, value_of(option))
        slot = cast(May, choice).slot
        return self._of_branch(frame, at, slot, YES) - self._of_declining(frame, at, slot)

    def _of_ops(self, frame: Frame, at: i64, end: i64) -> i64:
        ops, world = frame.program.ops, self.world
        total: i64 = 0
        while at < end:
            op = ops[at]
            at += 1
            world.effort += 1
            if isinstance(op, Jump):
                at += max(op.distance, 0)  # A loop counts once.
            elif isinstance(op, JumpUnless):
                at += 0 if op.condition.holds(world, frame) else op.distance
            elif isinstance(op, JumpUnlessChosen):
                at += op.distance  # The op that chose has counted it.
            elif isinstance(op, RollOnTable):
                total += self._of_table(frame, op, at)
            elif isinstance(op, ChooseMode):
                modes = op.options(world, frame)
                total += max([NEVER, *[self.of_answer(frame, op, at, each) for each in modes]])
            elif isinstance(op, May):
                if len(op.options(world, frame)) > 1:
                    total += max(self.of_answer(frame, op, at, PASS), 0)
            else:
                total += self.of_op(frame, op)
        return total

    def _of_branch(self, frame: Frame, at: i64, slot: i64, number: i64) -> i64:
        start, end = _branch_after(frame, at, slot, number)
        return self._of_ops(frame, start, end)

    def _of_declining(self, frame: Frame, at: i64, slot: i64) -> i64:
        end = _branch_after(frame, at, slot, YES)[1]
        last = frame.program.ops[end - 1]
        return self._of_ops(frame, end, end + last.distance) if isinstance(last, Jump) else 0

    def _of_table(self, frame: Frame, table: RollOnTable, at: i64) -> i64:
        total: i64 = 0
        unclaimed: i64 = 100
        minus: i64 = 0 if table.minus is None else table.minus.value(self.world, frame)
        for number in range(len(table.rows), 0, -1):  # The row for "else" is the first.
            row = table.rows[number - 1]
            chance = percent_up_to(table.dice, row.most + minus)
            chance = min(chance - percent_up_to(table.dice, row.least + minus - 1), unclaimed)
            unclaimed -= chance
            gain = self._of_branch(frame, at, table.slot, number)
            total += chance * min(gain, self.prices.victory)
        return total // 100

    def of_op(self, frame: Frame, op: Op) -> i64:
        """One that it does not know counts for nothing."""
        hero, world = self.hero, self.world
        if isinstance(op, player_verbs.GainOrLose):
            count = op.amount.value(world, frame)
            gain = hero.of_change(op.what, count if op.gains else -count)
            return self._shared(frame, op.who, gain)
        if isinstance(op, PayValue):
            return hero.of_change(op.value.name, -op.amount.value(world, frame))
        if isinstance(op, CardCost):
            cards = world.present(op.candidates(world, frame))
            return max([NEVER, *[hero.of_losing(card_of(obj)) for obj in cards]])
        if isinstance(op, services.Heal):
            healed = min(op.amount.value(world, frame), wounds_of(world, hero.seat))
            return self._shared(frame, op.who, hero.of_lives(healed))
        if isinstance(op, services.BuyHealing):
            most = min(wounds_of(world, hero.seat), world.value(hero.seat, GOLD) // op.price)
            return max([self.of_healing(op, lives) for lives in range(most + 1)])
        if isinstance(op, player_verbs.Give):
            gain = hero.of_getting(cast(RealmCard, world.config.cards[op.card]))
            return self._shared(frame, op.who, gain)
        if isinstance(op, Fight):
            return self.of_enemy(cast(RealmCard, world.config.cards[op.card]), NOBODY)
        if isinstance(op, (MissTurn, player_verbs.Enslave)):
            return self._shared(frame, op.who, -self.prices.turn)
        # An enemy's ability could lead back to the quest that brings it on.
        if isinstance(op, services.Report) and not isinstance(frame.program, Ability):
            return self.of_reporting()
        if isinstance(op, Roll):
            frame.set_one(op.slot, op.sides // 2 + 1)
        return -NEVER if isinstance(op, player_verbs.Win) else 0

    def _shared(self, frame: Frame, who: Things, gain: i64) -> i64:
        """A rival is taken to gain what our character would."""
        total: i64 = 0
        for seat in who.seats(self.world, frame):
            total += gain if seat == self.hero.seat else -gain // (self.world.config.players - 1)
        return total

    def of_reporting(self) -> i64:
        quests = all_held(self.world, self.hero.seat, QUEST)
        return sum([self.of_program(card_of(obj).meeting, obj.ref) for obj in quests])

    def of_healing(self, healer: services.BuyHealing, lives: i64) -> i64:
        return self.hero.of_lives(lives) + self.hero.of_change(GOLD.name, -healer.price * lives)


def _branch_after(frame: Frame, at: i64, slot: i64, number: i64) -> tuple[i64, i64]:
    """The start and end of the ops that are run when a local holds a number."""
    ops = frame.program.ops
    for position in range(at, len(ops)):
        op = ops[position]
        if isinstance(op, JumpUnlessChosen) and op.slot == slot and op.number == number:
            return position + 1, position + 1 + op.distance
    return at, at
