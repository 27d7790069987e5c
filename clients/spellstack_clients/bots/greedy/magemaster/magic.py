"""Spells, scrolls and abilities: whether to use one now, and on what."""

from spellstack_clients.bots.greedy.magemaster import fights, worth
from spellstack_clients.bots.greedy.magemaster.card_text import Reading, read
from spellstack_clients.bots.greedy.magemaster.hero import MAGE, SORCERER, Hero, word
from spellstack_clients.bots.greedy.magemaster.quest import next_step
from spellstack_clients.bots.greedy.magemaster.worth import NEVER, TURN
from spellstack_clients.sdk import CardView, Option, PlayerView, Thing

USES = ("play", "read", "activate")
THRIFT = 0.6  # The share of its worth that a supply must bring, to be used up.


class Magic:
    def __init__(self, hero: Hero, options: tuple[Option, ...], used: list[str | None]) -> None:
        self.hero = hero
        self.options = options
        self.used = used  # In this turn.

    def of_using(self, option: Option) -> float:
        hero, reading = self.hero, self._reading(option)
        if option.card in self.used and (reading.shelter or reading.defence or reading.hinders):
            return NEVER  # The view does not show that the first is still at work.
        if hero.view.stack:
            gain = self._of_answering(option, reading)
        elif option.candidates:
            gain = max(self._of_aiming(option, reading, thing) for thing in option.candidates)
        else:
            gain = self._of_unaimed(option, reading)
        return gain - self._cost(option) - 1

    def of_target(self, option: Option) -> float:
        return self._of_aiming(option, self._reading(option), option.targets[0])

    def of_mode(self, option: Option) -> float:
        card = self.hero.cards.get(option.card or "")
        if card is None or card.type not in ("spell", "active_spell", "scroll"):
            return worth.of_effects(self.hero, option.text)
        return self._of_unaimed(option, self._reading(option, option.text))

    def _reading(self, option: Option, text: str | None = None) -> Reading:
        hero = self.hero
        if option.verb == "activate" or not option.card:
            return read(option.text)
        card, level = hero.cards[option.card], hero.sheet["level"]
        if card.type == "scroll":
            card, level = hero.cards[word(card, "casts")], card.values.get("level", 1)
        is_doubled = hero.rank == MAGE and card.type in ("spell", "active_spell")
        return read(text or card.rules_text, card.values.get("power") or level, 1 + is_doubled)

    def _cost(self, option: Option) -> float:
        card = self.hero.cards[option.card or ""]
        if ingredient := word(card, "ingredient"):
            card = self.hero.cards[ingredient]
        return THRIFT * worth.of_supply(self.hero, card) / card.values.get("uses", 1)

    def _of_unaimed(self, option: Option, reading: Reading) -> float:
        """A play with modes does not show its targets, so this guesses who is in range."""
        gains = [self._of_own_use(reading)]
        if reading.damage and "your foe" not in option.text:
            gains += [self._of_harming(option, reading, rival) for rival in self._in_range(option)]
        return max(gains)

    def _in_range(self, option: Option) -> list[PlayerView]:
        hero = self.hero
        if hero.rank == MAGE or hero.cards[option.card or ""].type == "scroll":
            return list(hero.view.opponents)
        region = hero.spot.region if hero.rank == SORCERER else 0
        return [
            each for each in hero.view.opponents if hero.spot_of(each.seat).region == region > 0
        ]

    def _of_aiming(self, option: Option, reading: Reading, thing: Thing) -> float:
        hero, target = self.hero, self.hero.view.find(thing)
        is_ours = thing.seat == hero.seat
        if target is None:
            if is_ours:
                return -worth.AT_ONCE if option.intent == "harm" else self._of_own_use(reading)
            rival = hero.view.players[thing.seat or 0]
            return NEVER if option.intent == "help" else self._of_harming(option, reading, rival)
        card = hero.cards[target.card]
        if target in hero.view.stack:
            return self._menace(target) if reading.counters else NEVER
        if card.type == "creature":
            return fights.of_helping(hero, target, reading) if is_ours else NEVER
        if card.type == "affliction":
            return worth.of_affliction(card) + reading.gold if is_ours and reading.cures else NEVER
        if is_ours:
            return -worth.of_keeping(hero, target) if option.intent == "harm" else 0
        return min(worth.of_keeping(hero, target), worth.DEATH) if reading.steals else 0

    def _of_harming(self, option: Option, reading: Reading, rival: PlayerView) -> float:
        hero = self.hero
        if reading.hinders:
            return 2 * TURN * (rival.values["rank"] == MAGE)
        damage = self._past_defence(option, reading.damage, rival)
        return fights.of_wounding(hero, rival, damage, self._arsenal(rival) - damage)

    def _past_defence(self, option: Option, damage: int, rival: PlayerView) -> int:
        if not (card := self.hero.cards.get(option.card or "")):
            return damage
        spell = self.hero.cards.get(word(card, "casts"), card)
        return max(damage - rival.values["defence"] * ("missile" in spell.subtypes), 0)

    def _arsenal(self, rival: PlayerView) -> int:
        """The damage of all that could be used now, one after another."""
        shots: dict[str, int] = {}
        for option in self.options:
            if option.verb in USES and option.card and "your foe" not in option.text:
                supply = word(self.hero.cards[option.card], "ingredient") or option.card
                held = [each for each in self.hero.in_play if each.card == supply]
                count = sum(each.values.get("counters.use", 1) for each in held)
                damage = self._past_defence(option, self._reading(option).damage, rival)
                shots[supply] = max(shots.get(supply, 0), count * damage)
        # In the middle of a play there are no such options, and it was begun with enough.
        return sum(shots.values()) if shots else worth.DEATH

    def _of_own_use(self, reading: Reading) -> float:
        hero, step = self.hero, self.hero.view.step
        if not hero.is_own_turn:
            return 0
        total: float = reading.gold + worth.ATTACK * reading.growth
        if hero.creature and step in ("draw", "fight"):
            return total + fights.of_helping(hero, hero.creature, reading)
        if step == "move":  # The land penalty comes next.
            penalty = hero.penalty(hero.spot)
            change = min(reading.shelter_on(hero.spot.terrain), penalty) - reading.hurt
            return total + worth.of_change(hero, change, hero.health - penalty)
        if step == "afflictions" and not hero.sheet["idle"]:
            if hero.spot.place not in next_step(hero).goals:
                total += TURN * (reading.teleports + reading.movement / 6)
            return total + worth.of_change(hero, reading.healing - reading.hurt)
        return total + worth.of_change(hero, -reading.hurt)

    def _of_answering(self, option: Option, reading: Reading) -> float:
        """Only the top of the stack is answered, so that nothing is answered twice."""
        hero, top = self.hero, self.hero.view.stack[0]
        if reading.counters:
            return self._menace(top) * any(thing.id == top.id for thing in option.candidates)
        if not (damage := self._damage_to_us(top)):
            return 0
        saved = min(reading.healing, hero.vitality - hero.health) + min(reading.defence, damage)
        return worth.of_change(hero, saved, hero.health - damage)

    def _damage_to_us(self, item: CardView) -> int:
        hero = self.hero
        if item.controller in (None, hero.seat) or not self._is_at_us(item):
            return 0
        caster = hero.view.players[item.controller or 0].values
        text = item.ability or hero.cards[item.card].rules_text
        return read(text, caster["level"], 1 + (caster["rank"] == MAGE)).damage

    def _is_at_us(self, item: CardView) -> bool:
        return any(thing.seat == self.hero.seat for thing in item.targets)

    def _menace(self, item: CardView) -> float:
        """What it would save us to counter something."""
        hero, card = self.hero, self.hero.cards[item.card]
        if item.controller == hero.seat:
            is_forced = card.type == "event" and not read(card.rules_text).is_optional
            return -worth.of_effects(hero, card.rules_text) if is_forced else NEVER
        if not self._is_at_us(item):
            return 0
        return 2 * TURN - worth.of_change(hero, -self._damage_to_us(item))
