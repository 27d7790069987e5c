"""What `greedy` knows of the Realm. It names no card and no tile: it goes by the board, and by the
cards' types, numbers and rules text. Every option is scored in turns, and passing scores 0.
"""

from functools import cached_property

from spellstack_clients.bots.greedy.realm import fights, quest, worth
from spellstack_clients.bots.greedy.realm.clearings import Prospects
from spellstack_clients.bots.greedy.realm.hero import Hero
from spellstack_clients.bots.greedy.realm.magic import Magic
from spellstack_clients.bots.greedy.realm.travel import Journey
from spellstack_clients.sdk import CardInfo, Option, Question

USES = ("play", "activate")
LAST_USED = "last used"  # In `memory`: the turn, for each spell and ability.


def choose(question: Question) -> Option:
    """Nothing is used twice in a turn: the view may not show that the first use is at work, and an
    author's ability may be free."""
    used, turn = question.memory.setdefault(LAST_USED, {}), question.view.turn
    options = [option for option in question.options if used.get(option.text) != turn]
    best = options[0] if len(options) == 1 else max(options, key=_Scorer(question).score)
    if best.verb in USES:
        used[best.text] = turn
    return best


class _Scorer:
    def __init__(self, question: Question) -> None:
        self.hero = Hero(question)
        self.magic = Magic(self.hero, lambda: self.journey)

    @cached_property
    def journey(self) -> Journey:
        return Journey(self.hero)

    def score(self, option: Option) -> float:
        hero, value = self.hero, option.value or ""
        card = hero.cards.get(option.card or "")
        match option.verb:
            case "character" if card:
                return worth.of_character(card)
            case "trade":
                return worth.STAT
            case "play" | "activate":
                return self.magic.of_using(option)
            case "move":
                return self.journey.of_stopping(self.journey.named[value].place)
            case "search":
                return self.journey.of_searching(value)
            case "teleport":
                tile = next(tile for tile in hero.board.tiles if tile.name == value)
                is_ours = option.targets[0].seat == hero.seat
                return self.journey.of_landing(tile) * (1 if is_ours else -1)
            case "turn_over" if value == "yes":
                return self.journey.should_turn_over()
            case "encounter":
                return Prospects(hero).of_clearing(hero.spot)
            case "attack":
                return fights.with_rival(hero, option.targets[0].seat or 0).worth()
            case "visit" if card:
                is_goal = hero.spot.place in self.journey.goals
                return Prospects(hero).of_visiting(card) + worth.FORTE * is_goal
            case "visit":
                return Prospects(hero).of_cards(hero.spot)
            case "mode":
                return self.magic.of_own_use(option.text.lower())
            case "may" if card and value == "yes":
                return self._of_accepting(card, option.text.lower())
            case "heal" | "x":
                return int(value)
            case "buy" if card:
                return -1 if quest.gold_owed(hero) else worth.of_getting(hero, card)
            case "sell" if card:
                return worth.of_losing(hero, card) + quest.of_a_gold(hero)
            case "take":
                return self._of_taking(card, value)
            case "drop" | "sacrifice" if card:
                return worth.of_losing(hero, card)
            case "discard":
                return -1
        return self.magic.of_target(option) if option.targets else 0

    def _of_accepting(self, source: CardInfo, offer: str) -> float:
        """An offer with a price has only that as its text, so the rest is read from the card."""
        hero = self.hero
        if "can.win" in source.values:  # Failing would lose the way to the other trial.
            return hero.spot.place in self.journey.goals or not quest.is_pressed(hero)
        if source.group("gate"):
            return self.journey.of_entering(source)
        if "teleport" in offer:
            return self.journey.of_teleporting(offer)
        if "can.leave_board" in source.values:
            return self.journey.is_leaving
        if source.type == "quest" or "can.report" in source.values:
            return not hero.sheet["talismans"]
        bargain = (
            offer + source.rules_text.lower().partition(f"you may {offer}")[2].partition(".")[0]
        )
        deal, _, refusal = bargain.partition(")")[0].partition("; if you do not, ")
        return worth.of_text(hero, deal) - worth.of_text(hero, refusal)

    def _of_taking(self, card: CardInfo | None, value: str) -> float:
        if card:
            return worth.of_getting(self.hero, card)
        return fights.of_taking_a_life(self.hero) if value == "life" else worth.GOLD
