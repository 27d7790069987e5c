"""What a player stands to gain from a card, a fight or a program. Only the evaluator asks."""

from itertools import accumulate
from typing import Final, cast

from mypy_extensions import i64

from spellstack.effects.abilities.costs import PayValue
from spellstack.effects.queries.targets import ChooseMode
from spellstack.effects.syntax.parts import Things
from spellstack.effects.verbs.branches import May
from spellstack.effects.verbs.jumps import Jump, JumpUnless, JumpUnlessChosen
from spellstack.games.adventure.verbs import MissTurn
from spellstack.games.realm import definitions
from spellstack.games.realm.definitions import CRAFT, FACES, GOLD, LIVES, STRENGTH, RealmCard
from spellstack.games.realm.effects import player_verbs, services
from spellstack.games.realm.effects.places import Fight
from spellstack.games.realm.effects.tables import RollOnTable
from spellstack.games.realm.heuristics.quest import main_stat_of
from spellstack.games.realm.mechanics import combat, players
from spellstack.games.realm.mechanics.lives import wounds_of
from spellstack.games.realm.mechanics.spells import has_room
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

# The worth of each
TURN: Final[i64] = 40
QUEST_STEP: Final[i64] = 1_300  # step of the quest, which is more than the way to the next one,
MAIN_STAT: Final[i64] = 200  # point of the stat that a player means to win by,
OTHER_STAT: Final[i64] = 80  # point of the other,
FIGHT_POINT: Final[i64] = 50  # point of either in fights,
LIFE: Final[i64] = 80
LOW_LIFE: Final[i64] = 120  # more for the last life but one,
COIN: Final[i64] = 25
MINOR_CARD: Final[i64] = 40  # and spell or other card.
DEATH: Final[i64] = 900


def percent_up_to(dice: i64, most: i64) -> i64:
    """The chance that some dice add up to no more than a number."""
    totals = _TOTALS[dice]
    return 100 * totals[min(max(most, 0), len(totals) - 1)] // totals[-1]


def _running_totals(dice: int) -> list[int]:
    ways = [1]
    for _ in range(dice):
        ways = [sum(ways[max(total - FACES, 0) : total]) for total in range(len(ways) + FACES)]
    return list(accumulate(ways))


_TOTALS: Final = [_running_totals(dice) for dice in range(FACES + 1)]


def of_lives(world: World, seat: i64, change: i64) -> i64:
    lives = world.value(seat, LIVES)
    if lives + change <= 0:
        return -DEATH
    return LIFE * change + LOW_LIFE * (min(lives + change, 2) - min(lives, 2))


def of_having(card: RealmCard) -> i64:
    if card.is_talisman:
        return QUEST_STEP
    total = -TURN if card.is_clinging or card.is_haunting else MINOR_CARD
    for stat in (STRENGTH, CRAFT):
        total += (MAIN_STAT + OTHER_STAT) // 2 * card.printed(stat)
    in_fights = card.printed(definitions.FIGHT_STRENGTH) + card.printed(definitions.FIGHT_CRAFT)
    return total + FIGHT_POINT * in_fights


def of_getting(world: World, seat: i64, card: RealmCard) -> i64:
    if card.is_talisman or card.type_bit == definitions.QUEST:
        return 0 if players.talismans_of(world, seat) else QUEST_STEP
    return of_having(card)


def of_fight(world: World, seat: i64, lead: i64, prize: i64) -> i64:
    """One die less another is two dice less 7."""
    loss = of_lives(world, seat, -1)
    return (percent_up_to(2, FACES + lead) * prize + percent_up_to(2, FACES - lead) * loss) // 100


def of_enemy(world: World, seat: i64, card: RealmCard) -> i64:
    by_craft = card.type_bit == definitions.SPIRIT
    might = card.printed(CRAFT if by_craft else STRENGTH)
    prize: i64 = 0 if by_craft else OTHER_STAT * might // combat.TROPHY_PRICE
    return of_fight(world, seat, combat.fight_stat(world, seat, by_craft) - might, prize + COIN)


def of_program(world: World, frame: Frame) -> i64:
    return of_ops(world, frame, 0, len(frame.program.ops))


def of_ops(world: World, frame: Frame, start: i64, end: i64) -> i64:
    """For the frame's controller: on average over the dice, and at best over their choices."""
    ops = frame.program.ops
    total: i64 = 0
    at = start
    while at < end:
        op = ops[at]
        at += 1
        if isinstance(op, Jump):
            at += max(op.distance, 0)  # A loop counts once.
        elif isinstance(op, JumpUnless):
            if not op.condition.holds(world, frame):
                at += op.distance
        elif isinstance(op, (RollOnTable, ChooseMode, May)):
            return total + _of_branching(world, frame, op, at, end)
        else:
            total += _of_op(world, frame, op)
    world.effort += end - start
    return total


def branch_after(frame: Frame, at: i64, slot: i64, number: i64) -> tuple[i64, i64]:
    """The start and end of the ops that are run when a local holds a number."""
    ops = frame.program.ops
    for position in range(at, len(ops)):
        op = ops[position]
        if isinstance(op, JumpUnlessChosen) and op.slot == slot and op.number == number:
            return position + 1, position + 1 + op.distance
    return at, at


def of_branch(world: World, frame: Frame, at: i64, slot: i64, number: i64) -> i64:
    start, end = branch_after(frame, at, slot, number)
    return of_ops(world, frame, start, end)


def _of_branching(world: World, frame: Frame, op: Op, at: i64, end: i64) -> i64:
    """Its branches, and all that follows them."""
    total: i64 = 0
    last: i64 = 1
    if isinstance(op, RollOnTable):
        last = len(op.rows)
        unclaimed: i64 = 100
        minus: i64 = 0 if op.minus is None else op.minus.value(world, frame)
        for number in range(last, 0, -1):  # The row for "else" is the first.
            row = op.rows[number - 1]
            chance = percent_up_to(op.dice, row.most + minus)
            chance = min(chance - percent_up_to(op.dice, row.least + minus - 1), unclaimed)
            unclaimed -= chance
            total += chance * of_branch(world, frame, at, op.slot, number) // 100
        slot = op.slot
    elif isinstance(op, ChooseMode):
        last, slot, total = len(op.texts), op.slot, -DEATH
        for number in range(1, last + 1):
            total = max(total, of_branch(world, frame, at, slot, number))
    else:
        assert isinstance(op, May)
        slot, total = op.slot, max(of_branch(world, frame, at, op.slot, 1), 0)
        if len(op.options(world, frame)) == 1:
            total = 0
    return total + of_ops(world, frame, branch_after(frame, at, slot, last)[1], end)


def _of_op(world: World, frame: Frame, op: Op) -> i64:
    seat = frame.controller
    if isinstance(op, player_verbs.GainOrLose):
        count = op.amount.value(world, frame)
        gain = _of_change(world, seat, op.what, count if op.gains else -count)
        return _shared(world, frame, op.who, gain)
    if isinstance(op, PayValue):
        return _of_change(world, seat, op.value.name, -op.amount.value(world, frame))
    if isinstance(op, services.Heal):
        healed = min(op.amount.value(world, frame), wounds_of(world, seat))
        return of_lives(world, seat, healed)
    if isinstance(op, services.BuyHealing):
        healed = min(wounds_of(world, seat), world.value(seat, GOLD) // op.price)
        return of_lives(world, seat, healed) - COIN * op.price * healed
    if isinstance(op, services.Attune):
        is_needed = players.talismans_of(world, seat) and not players.is_attuned(world, seat)
        return QUEST_STEP if is_needed else 0
    if isinstance(op, player_verbs.Give):
        return of_getting(world, seat, cast(RealmCard, world.config.cards[op.card]))
    if isinstance(op, Fight):
        return of_enemy(world, seat, cast(RealmCard, world.config.cards[op.card]))
    if isinstance(op, (MissTurn, player_verbs.Enslave)):
        return _shared(world, frame, op.who, -TURN)
    if isinstance(op, player_verbs.Win):
        return QUEST_STEP
    return 0


def _shared(world: World, frame: Frame, who: Things, gain: i64) -> i64:
    """What befalls a rival is taken to be a small matter, and the other way about."""
    first = who.first(world, frame)
    if first == frame.controller or first == NOBODY:
        return gain if first != NOBODY else 0
    return MINOR_CARD if gain < 0 else -MINOR_CARD


def _of_change(world: World, seat: i64, what: str, change: i64) -> i64:
    if what == "life" or what == LIVES.name:
        return of_lives(world, seat, change)
    if what == "spell":
        return MINOR_CARD * change if change < 0 or has_room(world, seat) else 0
    if what == STRENGTH.name or what == CRAFT.name:
        return change * (MAIN_STAT if what == main_stat_of(world, seat).name else OTHER_STAT)
    return COIN * change
