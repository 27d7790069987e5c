"""Tries an option in a copy of the world, to see what it does by the end of the turn."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.evaluator import POINTLESS, WIN, Evaluator, lead_of, most_appealing, subject_of
from spellstack.ai.rollout import MAX_PLAYS, WORK_PER_TURN
from spellstack.kernel.chance import Chance
from spellstack.kernel.config import EFFORT_PER_STEP, Config
from spellstack.kernel.loop import answer, is_priority_due, move, pass_unasked
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import PASS, PILE_BITS, make_option, pile_of, serial_of, verb_of
from spellstack.kernel.world import World

BREADTH: Final[i64] = 24  # The most ways in which one option is played out.
ENDLESS: Final[i64] = -WIN + 1  # The lead after a play that does not come to rest in time.
FEW_ROLLS: Final[i64] = 6
FIRST_NEW_KEY: Final[i64] = -(1 << 50)


@final
class Play:
    """An option with the answers to the questions that it brings, such as modes and targets."""

    def __init__(self, world: World, keys: list[i64], is_certain: bool) -> None:
        self.world: Final = world  # Once it has resolved.
        self.keys: Final = keys  # Of the answers, for as long as it was certain.
        self.is_certain: Final = is_certain  # It met neither chance nor a hidden card.
        # If everybody then passes until the turn ends:
        self.lead: i64 = 0
        self.life_to_take: i64 = 0


@final
class Trials:
    """For the seat that is asked in `root`, and for the rest of that turn."""

    def __init__(self, root: World, budget: i64, shortlist: i64) -> None:
        self.budget = budget  # Of work.
        self._shortlist: Final = shortlist  # How many are tried of the answers that rank well.
        self.seat: Final = root.asked
        self.evaluator: Final[Evaluator] = root.config.evaluator
        self.work: i64 = 0
        self.has_rolled = False  # Some play has flipped a coin, rolled a die or picked at random.
        self._turn: Final = root.turn
        self._serials: Final = root.serials
        self._work_limit: i64 = 0

    def is_spent(self) -> bool:
        return self.work >= self.budget

    def plays(self, world: World, option: i64) -> list[Play]:
        """Each way to play an option out, the most appealing first."""
        found: list[Play] = []
        self._branch(world, option, EMPTY, True, BREADTH, found)
        for play in found:
            end = self.finish_turn(play.world, False)
            is_ended = end.outcome is not None or end.turn != self._turn
            play.lead = lead_of(end, self.seat) if is_ended else ENDLESS
            if play.lead < WIN:
                play.life_to_take = max(self.evaluator.life_to_take(end, self.seat), 1)
        return found

    def key_of(self, world: World, option: i64) -> i64:
        """It holds in every sample. A new object's ref would not, so that goes by its card."""
        obj = subject_of(world, option)
        if obj is None or serial_of(obj.ref) <= self._serials:
            return option
        card = world.config.card_ranks.get(obj.card.id, 0)
        name: i64 = ((16 * card + obj.controller) << PILE_BITS) + pile_of(obj.ref)
        return make_option(verb_of(option), FIRST_NEW_KEY + name)

    def finish_turn(self, start: World, plays_on: bool) -> World:
        """A copy at the next turn's start. All pass, or all but our seat, which goes by appeal."""
        world = start.copy()
        self._work_limit = min(self.work + WORK_PER_TURN, self.budget)
        while self._run(world, False, plays_on):
            self._answer(world, most_appealing(world, self.evaluator, 0))
        return world

    def lead_by_appeal(self, play: Play) -> i64:
        """Our lead if we go on by appeal after a play, in place of passing."""
        if play.world.outcome is not None or play.world.active != self.seat or play.lead == ENDLESS:
            return play.lead
        return lead_of(self.finish_turn(play.world, True), self.seat)

    def is_next(self, world: World) -> bool:
        """Whether our seat gets priority now, with an empty stack."""
        if world.outcome is not None or world.turn != self._turn or not is_priority_due(world):
            return False
        is_fresh = world.value(self.seat, world.rules.plays) < MAX_PLAYS
        return world.priority == self.seat and not world.stack and is_fresh

    def by_appeal(self, world: World) -> list[i64]:
        """The options that are worth a try, the most appealing first."""
        options = world.options
        world.effort = 0
        ranks = sorted(
            [(-self.evaluator.appeal(world, options[at]), at) for at in range(len(options))]
        )
        self.work += len(options) + world.effort // EFFORT_PER_STEP
        return [options[at] for rank, at in ranks if -rank > POINTLESS] or options[:1]

    def _branch(
        self,
        before: World,
        option: i64,
        keys: list[i64],
        is_certain: bool,
        breadth: i64,
        found: list[Play],
    ) -> None:
        world = before.copy()
        self._work_limit = min(self.work + WORK_PER_TURN, self.budget)
        while True:
            if is_certain and world.asked == self.seat:
                keys = [*keys, self.key_of(world, option)]
            luck, hidden = world.chance.copy(), self._hidden_cards(world)
            self._answer(world, option)
            is_asked = self._run(world, True, False)
            if world.chance.a != luck.a:
                self.has_rolled = self.has_rolled or _is_a_few_rolls(luck, world.chance)
                is_certain = False
            is_certain = is_certain and self._hidden_cards(world) == hidden
            if not is_asked:
                found.append(Play(world, keys, is_certain))
                return
            is_certain = is_certain and world.asked == self.seat and not _names_hidden(world)
            if breadth <= 1 or self.evaluator.trials(world, world.options[0]) == 0:
                option = most_appealing(world, self.evaluator, 0)
            elif world.asked != self.seat:
                option = self._reply(world, breadth)
                breadth //= 2
            else:
                options = self._shortlisted(world)[:breadth]
                share = breadth // max(len(options), 2)
                for each in options:
                    self._branch(world, each, keys, is_certain, share, found)
                return

    def _shortlisted(self, world: World) -> list[i64]:
        options: list[i64] = []
        ranked: i64 = 0
        for option in self.by_appeal(world):
            if world.frames and self.evaluator.is_ranked_well(world, option):
                ranked += 1
                if ranked > self._shortlist:
                    continue
            options.append(option)
        return options

    def _reply(self, world: World, breadth: i64) -> i64:
        """Another seat's best answer to a question that our play puts to it."""
        limit = self._work_limit
        best: i64 = PASS
        most: i64 = POINTLESS
        for option in self.by_appeal(world)[:breadth]:
            after = world.copy()
            self._answer(after, option)
            lead = lead_of(self.finish_turn(after, False), world.asked)
            if lead > most:
                best, most = option, lead
        self._work_limit = limit
        return best

    def _answer(self, world: World, option: i64) -> None:
        self.work += len(world.options)
        answer(world, option)

    def _run(self, world: World, stops_at_rest: bool, plays_on: bool) -> bool:
        """Whether it has stopped at a real choice."""
        while world.outcome is None and world.turn == self._turn and self.work < self._work_limit:
            if world.options:
                if len(world.options) > 1:
                    return True
                answer(world, world.options[0])
            elif not is_priority_due(world) or (plays_on and self.is_next(world)):
                self.work += move(world, False)
            elif stops_at_rest and not world.stack:
                break
            else:
                pass_unasked(world)
        return False

    def _hidden_cards(self, world: World) -> i64:
        """It changes as a card enters or leaves a pile that our seat cannot see."""
        observers = world.config.pile_observers
        total: i64 = 0
        for pile in range(len(observers)):
            seen: i64 = observers[pile]
            if (seen >> self.seat) & 1 == 0:
                size: i64 = len(world.piles[pile])
                total += size * pile
        return total


def slowdown(config: Config) -> i64:
    """About how many times as long a step of work takes, once a game's cards bend its rules."""
    if config.restricts or config.permits or config.has_layers:
        return 6
    return 1


def _is_a_few_rolls(before: Chance, after: Chance) -> bool:
    """A shuffle takes more, and seldom decides whether a play is good. It uses up `before`."""
    for _ in range(FEW_ROLLS):
        before.word()
        if before.a == after.a:
            return True
    return False


def _names_hidden(world: World) -> bool:
    """Whether the last option is a card that the sample has dealt."""
    obj = subject_of(world, world.options[-1])
    return obj is not None and obj.ref < 0
