"""Spells and abilities: whether to use one now, and on what."""

import re
from collections.abc import Callable
from functools import cached_property

from spellstack_clients.bots.greedy.realm import fights, worth
from spellstack_clients.bots.greedy.realm.hero import BELONGINGS, ENEMIES, Hero
from spellstack_clients.bots.greedy.realm.travel import Journey
from spellstack_clients.bots.greedy.realm.worth import NEVER
from spellstack_clients.sdk import CardView, Option, Thing

THRIFT = 0.7  # What a spell must bring, while there is room for another.
SPITE = 1.0  # Harming a rival who has no Talisman; each step of the quest adds as much again.

_BONUS = re.compile(r"([+-]\d+) (strength|craft)")


class Magic:
    def __init__(self, hero: Hero, journey: Callable[[], Journey]) -> None:
        self.hero = hero
        self.journey = journey

    @cached_property
    def fight(self) -> fights.Fight | None:
        return fights.under_way(self.hero)

    def of_using(self, option: Option) -> float:
        hero, text = self.hero, self._text(option)
        if hero.view.stack:
            gain = self._of_answering(option, text)
        elif option.candidates:
            gain = max(self._of_aiming(option, text, thing) for thing in option.candidates)
        else:
            gain = max(map(self.of_own_use, text.split("; or ")))
        return gain - self._cost(option, text)

    def of_target(self, option: Option) -> float:
        return self._of_aiming(option, self._text(option), option.targets[0])

    def _text(self, option: Option) -> str:
        card = self.hero.cards.get(option.card or "")
        return (option.text if option.verb == "activate" or not card else card.rules_text).lower()

    def _cost(self, option: Option, text: str) -> float:
        """Gold and lives are in the text, and count with the rest of it."""
        hero, card = self.hero, self.hero.cards[option.card or ""]
        if option.verb == "play":
            is_plentiful = any(each.values.get("always_spells") for each in hero.belongings)
            is_full = len(hero.view.hand) >= hero.sheet["spell_limit"]
            return THRIFT / 2 if is_plentiful or is_full else THRIFT
        return THRIFT if f"sacrifice {card.name.lower()}" in text or "counter" in text else 0

    def of_own_use(self, text: str) -> float:
        hero, fight = self.hero, self.fight
        total = worth.of_text(hero, text)
        if fight and "evade" in text:
            return total - fight.worth()
        if fight and "until" in text:
            return total + self._of_tipping(text, 1)
        if "teleport" in text:
            is_time = hero.is_own_turn and hero.view.step != "fight"
            return total + self.journey().of_teleporting(text) if is_time else NEVER
        if "prevent" in text and "until" not in text:  # A ward waits in play as well as in hand.
            return total + worth.SPELL
        return total

    def _of_tipping(self, text: str, side: int) -> float:
        """A change to a stat in our fight: to ours for a `side` of 1, and to our foe's for -1."""
        fight = self.fight
        if fight is None:
            return 0
        bonus = sum(int(amount) for amount, stat in _BONUS.findall(text) if stat == fight.stat)
        return fight.worth(side * bonus) - fight.worth()

    def _of_aiming(self, option: Option, text: str, thing: Thing) -> float:
        hero, target = self.hero, self.hero.view.find(thing)
        is_ours, is_harm = thing.seat == hero.seat, option.intent == "harm"
        if target is None:
            if is_ours:
                return self.of_own_use(text) if not is_harm or "teleport" in text else NEVER
            return self._of_harming(text, thing.seat or 0) if option.intent != "help" else NEVER
        card = hero.cards[target.card]
        if target in hero.view.stack:
            return self._menace(target) if is_harm else worth.SPELL * is_ours
        if card.type in ENEMIES:
            return self._of_striking(text, target)
        if card.type not in BELONGINGS:
            return NEVER if is_ours == is_harm else worth.TRIFLE
        if is_ours:
            return worth.of_losing(hero, card) if is_harm else 0
        if "take " in text:
            return worth.of_getting(hero, card)
        return (
            0 if thing.seat is None else min(-worth.of_losing(hero, card), self._spite(thing.seat))
        )

    def _of_striking(self, text: str, enemy: CardView) -> float:
        """A free shot is worth taking at any enemy that no rival is fighting."""
        if enemy.controller is None:
            return THRIFT / 4 if "until" not in text else 0
        if enemy.controller != self.hero.seat or self.fight is None:
            return NEVER
        return self._of_tipping(text, -1) if _BONUS.search(text) else -self.fight.worth()

    def _of_harming(self, text: str, seat: int) -> float:
        if _BONUS.search(text) and "until" in text:
            return self._of_tipping(text, -1) if self.hero.sheet["rival"] == seat + 1 else 0
        if "loses a life" in text:
            return self._spite(seat) + fights.of_taking_a_life(self.hero)
        return self._spite(seat)

    def _spite(self, seat: int) -> float:
        rival = self.hero.view.players[seat].values
        return SPITE * (1 + bool(rival["talismans"]) + rival["attuned"])

    def _of_answering(self, option: Option, text: str) -> float:
        """Only the top of the stack is answered, so that nothing is answered twice."""
        top = self.hero.view.stack[0]
        aims = [thing for thing in option.candidates if thing.id == top.id]
        return self._of_aiming(option, text, aims[0]) if aims else NEVER

    def _menace(self, item: CardView) -> float:
        """The worth of stopping what is aimed at us, or serves our foe or a leader."""
        hero, seat = self.hero, item.controller
        if seat is None or seat == hero.seat:
            return NEVER
        if hero.sheet["rival"] == seat + 1 or any(aim.seat == hero.seat for aim in item.targets):
            return worth.FORTE
        return SPITE * hero.view.players[seat].values["attuned"]
