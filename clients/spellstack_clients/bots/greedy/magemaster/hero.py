"""The bot's own position, read off one question."""

from collections.abc import Iterator
from functools import cached_property

from spellstack_clients.bots.greedy.adventure import Adventurer
from spellstack_clients.bots.greedy.magemaster.card_text import Reading, read
from spellstack_clients.bots.greedy.magemaster.routes import routes_on
from spellstack_clients.sdk import CardInfo, CardView, GameInfo, PlayerView, Question, Spot

WIZARD, SORCERER, MAGE = range(3)
LORE = "lore"  # In `memory`.
DECK_OF = {"bridge": "road", "pass": "mountain"}  # Other terrains have their own, or none.


class Lore:
    """What stays the same through a game."""

    def __init__(self, game: GameInfo) -> None:
        assert game.board
        self.routes = routes_on(game.board)
        self.decks: dict[str, list[tuple[CardInfo, int]]] = {}
        self.spells_of: dict[str, list[CardInfo]] = {}  # By ingredient.
        cards = sorted(game.cards.values(), key=lambda card: (price(card), card.id))
        self.wares = [card for card in cards if card.group("sold_at")]  # The cheapest first.
        for card in cards:
            for land, copies in card.group("found").items():
                self.decks.setdefault(land, []).append((card, copies))
            if card.type in ("spell", "active_spell"):
                self.spells_of.setdefault(word(card, "ingredient"), []).append(card)
        self.draws: dict[tuple[object, ...], float] = {}  # What a land's card is worth, once known.


class Hero(Adventurer):
    def __init__(self, question: Question) -> None:
        super().__init__(question, "adventurer")
        if LORE not in question.memory:
            question.memory[LORE] = Lore(question.game)
        self.lore: Lore = question.memory[LORE]
        self.health, self.vitality = self.sheet["health"], self.sheet["vitality"]
        self.rank = self.sheet["rank"]

    def marked(self, keyword: str) -> list[CardView]:
        return [each for each in self.in_play if keyword in self.cards[each.card].keywords]

    def copies(self, card: str) -> int:
        return sum(each.card == card for each in self.in_play)

    def spot_of(self, seat: int) -> Spot:
        return self.lore.routes.spots[self.places[seat]]

    def locations(self) -> Iterator[tuple[int, CardInfo]]:
        for location in self.view.zone("locations").cards:
            yield location.place or 0, self.cards[location.card]

    def with_role(self, role: str) -> list[int]:
        return [place for place, card in self.locations() if f"role.{role}" in card.values]

    def waiting_on(self, seat: int, phrase: str) -> int:
        """The power of a player's active spells that have a phrase in their text."""
        spells = (c for c in self.view.in_play(seat) if self.cards[c.card].type == "active_spell")
        return sum(
            c.values.get("power", 0) for c in spells if phrase in self.cards[c.card].rules_text
        )

    def spells_with(self, ingredient: str) -> list[Reading]:
        """What each would do, of those that its level allows."""
        level, spells = self.sheet["level"], self.lore.spells_of.get(ingredient, ())
        return [
            read(each.rules_text, level) for each in spells if each.values.get("level", 1) <= level
        ]

    def penalty(self, spot: Spot) -> int:
        if not spot.penalty:
            return 0
        shelters = (read(card.rules_text).shelter_on(spot.terrain) for card in self._in_force)
        return max(spot.penalty - sum(shelters), 0)

    def movement_at(self, health: int) -> int:
        """Every two points of health give one of movement."""
        return self.sheet["movement"] + max(health, 0) // 2 - max(self.health, 0) // 2

    @cached_property
    def _in_force(self) -> list[CardInfo]:
        worn = [each for each in self.in_play if {"equipped", "working"} <= set(each.tags)]
        return [self.cards[each.card] for each in worn + self.held("affliction", "familiar")]

    @cached_property
    def spot(self) -> Spot:
        return self.spot_of(self.seat)

    @cached_property
    def creature(self) -> CardView | None:
        return next(iter(self.held("creature")), None)

    @cached_property
    def oases(self) -> list[int]:
        return self.lore.routes.having("oasis") + self.with_role("oasis")

    @cached_property
    def upkeep(self) -> int:
        """The health that afflictions may take in a turn."""
        return sum(read(self.cards[each.card].rules_text).hurt for each in self.held("affliction"))

    @cached_property
    def firepower(self) -> int:
        """The most damage that one spell could deal now."""
        spells = (s for each in self.held("ingredient") for s in self.spells_with(each.card))
        return max((spell.damage for spell in spells), default=0)

    @property
    def is_lame(self) -> bool:
        """Even in full health it could not enter the costliest hexes, such as a volcano."""
        return self.movement_at(self.vitality) < self.lore.routes.steepest

    @property
    def is_death_final(self) -> bool:
        return any(player.values["rank"] == MAGE for player in self.view.players)


def progress(player: PlayerView) -> int:
    """From 0 for a Wizard, by way of 1 to 6 for a Sorcerer's shards, to 8 for a Mage."""
    return (0, 1 + player.values["shards"], 8)[player.values["rank"]]


def price(card: CardInfo) -> int:
    return card.values.get("price", 0)


def word(card: CardInfo, key: str) -> str:
    """What a card has for a key such as "slot", which is printed as "slot.weapon"."""
    return next(iter(card.group(key)), "")
