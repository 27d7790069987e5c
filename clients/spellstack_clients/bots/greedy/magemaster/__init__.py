"""What `greedy` knows of Mage Master. It names no card and no hex: it goes by the board, and by
the cards' types, numbers and rules text. Every option is scored in gold, and passing scores 0.
"""

from functools import cached_property

from spellstack_clients.bots.greedy.magemaster import fights, shops, worth
from spellstack_clients.bots.greedy.magemaster.hero import Hero
from spellstack_clients.bots.greedy.magemaster.magic import USES, Magic
from spellstack_clients.bots.greedy.magemaster.travel import Journey
from spellstack_clients.bots.greedy.magemaster.worth import NEVER
from spellstack_clients.sdk import Option, Question

MOST_ACTS = 40  # In one turn: an author's ability may be free, and not do what it seems to.
ACTS = "acts"  # In `memory`: a turn, and the card of each thing that was done with priority in it.


def choose(question: Question) -> Option:
    turn, acts = question.memory.get(ACTS, (0, []))
    acts = acts if turn == question.view.turn else []
    has_priority = question.prompt.kind == "priority"
    if has_priority and len(acts) >= MOST_ACTS:
        return question.options[0]
    best = max(question.options, key=_Scorer(question, acts).score)
    if has_priority and best.verb != "pass":
        question.memory[ACTS] = question.view.turn, [*acts, best.card]
    return best


class _Scorer:
    def __init__(self, question: Question, used: list[str | None]) -> None:
        self.prompt = question.prompt
        self.hero = Hero(question)
        self.magic = Magic(self.hero, question.options, used)

    @cached_property
    def journey(self) -> Journey:
        return Journey(self.hero)

    def score(self, option: Option) -> float:
        hero = self.hero
        card = hero.cards.get(option.card or "")
        target = hero.view.find(option.targets[0]) if option.targets else None
        match option.verb:
            case "plan" if option.value == "rest":
                return 1 if self.journey.should_rest() else NEVER
            case "move":
                return self._of_moving(option)
            case "buy" if card:
                return shops.of_buying(hero, card)
            case "visit" if card:
                return shops.of_visiting(hero, card)
            case "equip" if card:
                return worth.of_wearing(hero, card)
            case "unequip" if card:
                return -worth.of_gear(hero, card) - 1
            case "attack":
                return fights.of_attacking(hero, hero.view.players[option.targets[0].seat or 0])
            case verb if verb in USES:
                return self.magic.of_using(option)
            case "mode":
                return self.magic.of_mode(option)
            case "x":
                return int(option.value or 0)
            case "may" if option.value == "yes":
                return self._of_accepting()
            case "cure" if card:
                return worth.of_affliction(card)
            case "discard" | "sacrifice" if target:
                return -worth.of_keeping(hero, target)
            case "abandon":
                return NEVER if hero.is_death_final else 1
            case "respawn":
                return option.value == "yes"
        return self.magic.of_target(option) if option.targets else 0

    def _of_moving(self, option: Option) -> float:
        spot = self.hero.lore.routes.named[option.value or ""]
        if option.targets and option.targets[0].seat != self.hero.seat:
            return spot.penalty + spot.cost  # A rival is best put in the worst place.
        return self.journey.of_stopping(spot)

    def _of_accepting(self) -> float:
        """The prompt has only the price, so the bargain is read from the card."""
        hero, source = self.hero, self.prompt.source
        text = hero.cards[source.card].rules_text if source and source.card else self.prompt.text
        bargain = text[max(text.lower().find("you may"), 0) :].split("if you do not")[0]
        gain = worth.of_effects(hero, bargain.split("\n")[0])
        if hero.creature and f"discard {hero.creature.name}" in bargain:
            gain += fights.of_escaping(hero, hero.creature)
        return gain + worth.TURN * ("hex of your choice" in bargain)
