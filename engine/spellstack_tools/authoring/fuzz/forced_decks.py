"""Makes games in which a card turns up early and can be paid for."""

import json
from random import Random

from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.files import FORMAT, CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.game import Game
from spellstack.loading import setups
from spellstack.loading.definition import Definition
from spellstack.testing.card_suite import GameFiles
from spellstack.testing.host_decks import section_of, with_card, with_section
from spellstack_wire.views import Deck

WINDFALL = "fuzzers_windfall"
WEALTH = 10  # Of each resource.
EXTRA_COPIES = 6
MOST_COMPANIONS = 3
OPTIONS = {"turn_limit": 60, "play_limit": 200, "work_limit": 20_000}  # Loops show sooner.


class DeckForcer:
    """The decks that it makes need not be legal."""

    def __init__(self, game_files: GameFiles) -> None:
        definition, catalogue, _ = game_files
        self._definition = definition
        self._catalogue = _with_windfall(definition, catalogue)
        self.companions = game_files.ids("cards")  # Some of these join each game.
        self._own_decks = game_files.decks()
        # An author's card may have replaced one in a built-in deck, and spoilt that deck.
        known = catalogue.decks.values()
        legal = [deck for deck in known if not catalogue.check_deck(catalogue.lay_out(deck))]
        self._decks = legal or [setups.known_deck(catalogue, definition.default_decks[0])]
        self._creators = catalogue.bringers()

    def game(
        self, card: str, chance: Random, options: dict[str, str], players: int = 0
    ) -> tuple[Game, set[str]]:
        """The game, and the cards that were forced into it."""
        forced = {card}
        # No deck holds a token, and what brings one in may be a token too, such as a face.
        link = card
        while self._catalogue.cards[link].card.token:
            creators = [each for each in self._creators.get(link, []) if each not in forced]
            if not creators:
                break
            forced.add(link := chance.choice(creators))
        # What it names, such as an ingredient, would be rare.
        if self._definition.traits.shares_cards:
            forced.update(self._catalogue.cards[card].card.mentions)
        if self.companions:
            forced.update(chance.choices(self.companions, k=chance.randint(0, MOST_COMPANIONS)))
        if WINDFALL in self._catalogue.cards and chance.random() < 0.5:
            forced.add(WINDFALL)
        # A card may need its own deck's cards, or its subtype's.
        homes = [deck for deck in self._own_decks + self._decks if section_of(deck, card)]
        decks = []
        for seat in range(players or self._definition.rules.players.start):
            deck = chance.choice(homes if homes and chance.random() < 0.5 else self._decks)
            for each in sorted(forced) if seat == 0 or chance.random() < 0.5 else ():
                deck = self._force(deck, each)
            decks.append(deck)
        if self._definition.traits.quick_options and chance.random() < 0.5:
            options = self._definition.traits.quick_options | options
        settled = setups.resolve_options(self._definition, OPTIONS | options)
        setup = setups.pin(self._definition, self._catalogue, decks, settled)
        return Game(self._definition, self._catalogue, setup), forced

    def _force(self, deck: Deck, card: str) -> Deck:
        legal = with_card(self._catalogue, self._catalogue.decks[deck.id], card)
        if not (legal and (section := section_of(legal, card))):
            return deck
        if sum(legal.sections[section].values()) == 1:
            return with_section(deck, section, legal.sections[section])
        copies = legal.sections[section][card]
        copies += EXTRA_COPIES * self._definition.deck_sections[section]
        return with_section(deck, section, {**deck.sections.get(section, {}), card: copies})


def _with_windfall(definition: Definition, catalogue: Catalogue) -> Catalogue:
    """A free spell, so that dear cards are played too. It is a card, so replays can pin it."""
    resources = definition.vocabulary.resources
    gains = [{"do": "gain", "what": name, "amount": WEALTH} for name in resources]
    card: dict[str, object] = {"id": WINDFALL, "name": "Fuzzer's Windfall"}
    card |= {"type": "spell", "effects": gains}
    text = json.dumps({"format": FORMAT, "cards": [card | definition.traits.resource_card]})
    larger = load_cards(catalogue, [CardFile(JsonFile("the fuzzer", text))])
    return catalogue if larger.problems or not gains else larger
