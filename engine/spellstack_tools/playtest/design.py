"""The design of the experiment: which versions of which decks are tried."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import Any

from spellstack import Deck, Game, Setup, SetupError
from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.files import FORMAT, CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.kernel import needs
from spellstack.loading import setups
from spellstack.testing.card_suite import GameFiles
from spellstack.testing.host_decks import section_of, with_card, with_section
from spellstack.text import words_in
from spellstack_tools.authoring.fuzz.forced_decks import OPTIONS
from spellstack_tools.authoring.fuzz.tracer import Trace
from spellstack_tools.playtest.sweep import Sweep

PROBE_GAMES = 12  # Random games for each deck that might take a card in.
FOCUS_WEIGHT = 1_000
MIN_PLAY_SHARE = 0.5  # Of the plays that it gets in the best of them.


@dataclass
class TestedDeck:
    """A deck under test, or for a card that is in none, some that take turns to host it."""

    name: str
    decks: list[Deck]
    cards: list[str]  # Those that are reported on.
    trial: int
    without: dict[str, int] = field(default_factory=dict)  # Trials, by card.
    varied: dict[int, int] = field(default_factory=dict)  # Trials, by value.


class Design:
    def __init__(
        self, game_files: GameFiles, players: int | None, options: Mapping[str, str]
    ) -> None:
        self.definition, self.catalogue = game_files.definition, game_files.catalogue
        self.setups: list[Setup] = []
        self.arguments: list[str] = []  # For each, the id by which a duel could name its deck.
        self.trials: list[tuple[int, ...]] = []
        self.subjects: list[TestedDeck] = []
        self.sweep: Sweep | None = None
        self.notes: list[str] = []
        self._built_in = list(self.definition.catalogue.decks.values())
        self._players = setups.count_players(self.definition, players, None)
        self._options = setups.resolve_options(self.definition, options)

    def pin(self, deck: Deck, catalogue: Catalogue | None = None) -> int:
        is_plain = catalogue is None and self.catalogue.decks.get(deck.id) == deck
        self.arguments.append(deck.id if is_plain else "")
        self.setups.append(self._setup(catalogue or self.catalogue, deck, {}))
        return len(self.setups) - 1

    def add_deck(self, deck: Deck) -> None:
        same_id = sum(subject.decks[0].id == deck.id for subject in self.subjects)
        self._add(deck.id + f" #{same_id + 1}" * bool(same_id), [deck], sorted(set(cards_in(deck))))

    def add_card(self, card: str, hosts: Sequence[Deck], replacement: str | None) -> None:
        """It is tried in each subject that has it, or else in the hosts that can play it."""
        homes = [subject for subject in self.subjects if card in subject.cards]
        if not homes and (decks := self._suitable_hosts(card, hosts)):
            homes = [self._add(f"decks with {card}", decks, [card])]
            self.notes.append(f"{card} is tried in {', '.join(deck.id for deck in decks)}.")
        elif not homes:
            self.notes.append(f"{card} is not measured, as no deck can hold it.")
        for subject in homes:
            mixes = [list(self._replacements(deck, card, replacement)) for deck in subject.decks]
            if all(mixes):  # The decks take turns just as they do with the card.
                laps = range(max(map(len, mixes)))
                turns = [each[lap % len(each)] for lap in laps for each in mixes]
                subject.without[card] = self._trial(turns)

    def add_sweep(self, sweep: Sweep) -> None:
        self.sweep = sweep
        homes = [
            subject for subject in self.subjects if self.can_bring_in(subject.cards, sweep.card)
        ]
        if not homes:
            raise SetupError(f"no deck under test has {sweep.card}, so --vary would show nothing")
        for value in sweep.values:
            catalogue = self._plus([sweep.card_with(value)], f"with {sweep.name} at {value}")
            for subject in homes:
                subject.varied[value] = subject.trial
                if value != sweep.present:
                    decks = [self.pin(deck, catalogue) for deck in subject.decks]
                    subject.varied[value] = self._trial(decks)

    def _add(self, name: str, decks: list[Deck], cards: list[str]) -> TestedDeck:
        self.subjects.append(TestedDeck(name, decks, cards, self._trial([*map(self.pin, decks)])))
        return self.subjects[-1]

    def can_bring_in(self, cards: list[str], card: str) -> bool:
        """As one of them, or as a token, a face, a cover or a card from a pool."""
        return any(entry.card.id == card for entry in self.catalogue.closure(cards))

    def _trial(self, decks: Sequence[int]) -> int:
        self.trials.append(tuple(decks))
        return len(self.trials) - 1

    def _setup(self, catalogue: Catalogue, deck: Deck, limits: Mapping[str, int]) -> Setup:
        options = {**self._options, **limits}
        return setups.pin(self.definition, catalogue, [deck] * self._players, options)

    def _plus(self, cards: Sequence[dict[str, Any]], label: str) -> Catalogue:
        text = json.dumps({"format": FORMAT, "cards": cards})
        catalogue = load_cards(self.catalogue, [CardFile(JsonFile(label, text))])
        for problem in catalogue.problems:
            raise SetupError(f"{label}, card {problem.card}: {problem.message}")
        return catalogue

    def _suitable_hosts(self, card: str, hosts: Sequence[Deck]) -> list[Deck]:
        """Those in which an eager random player often gets it out: their metals fit, say."""
        decks = [deck for host in hosts if (deck := with_card(self.catalogue, host, card))]

        def plays(deck: Deck) -> int:
            game = Game(self.definition, self.catalogue, self._setup(self.catalogue, deck, OPTIONS))
            traces = (Trace(game, seed, {card}, FOCUS_WEIGHT) for seed in range(PROBE_GAMES))
            return sum(trace.plays[card] for trace in traces)

        counts = [plays(deck) if decks[1:] else 0 for deck in decks]  # A lone host needs no probe.
        least = MIN_PLAY_SHARE * max(counts, default=0)
        return [deck for deck, played in zip(decks, counts, strict=True) if played >= least]

    def _replacements(self, deck: Deck, card: str, replacement: str | None) -> Iterator[int]:
        """The deck with the card's copies replaced, in as many ways as use the fillers evenly.

        Decks are shuffled from the order of their ids. So a filler gets an id that comes straight
        after the card's, and lies just where that copy would have; unless a filter looks for it,
        a pool would then have it twice, or a player can name cards.
        """
        section = section_of(deck, card)
        assert section
        others = Counter(deck.sections[section])
        copies = others.pop(card)
        fillers = self._fillers(deck, section, card, replacement)
        if not fillers and self.definition.deck_sections[section]:
            self.notes.append(f"{card} is not measured in {deck.id}: give a --replacement.")
            return
        Random(card).shuffle(fillers)
        entries = self.catalogue.closure([*cards_in(deck), *fillers])
        texts = [entry.raw for entry in entries]
        texts += [raw for raws in self.catalogue.templates.values() for raw in raws.values()]
        named = set(_ids_in_filters(texts))
        pools = [pool for entry in entries for pool in entry.card.pools]
        can_name = any(entry.card.needs.features & needs.NAMES for entry in entries)
        for filler in fillers:
            if can_name or any(pool.takes(self.catalogue.cards[filler].card) for pool in pools):
                named.add(filler)
        free = (name for n in count() if (name := f"{card}0{n}") not in self.catalogue.cards)
        aliases = [next(free) for _ in range(copies if fillers else 0)]
        for start in range(0, max(len(fillers), 1), copies):
            held, raws = others.copy(), []
            for at, alias in enumerate(aliases, start):
                model = fillers[at % len(fillers)]
                held[model if model in named else alias] += 1
                if model not in named:
                    raws.append(self.catalogue.cards[model].raw | {"id": alias})
            catalogue = self._plus(raws, f"in place of {card}")
            yield self.pin(with_section(deck, section, held), catalogue)

    def _fillers(self, deck: Deck, section: str, card: str, replacement: str | None) -> list[str]:
        if replacement:
            homes = (with_card(self.catalogue, host, replacement) for host in self._built_in)
            fits = any(home and section_of(home, replacement) == section for home in homes)
            if not (fits or replacement in self.definition.traits.scenario_deck.get(section, {})):
                raise SetupError(
                    f'{replacement} cannot replace {card}: it does not go in "{section}"'
                )
            return [replacement] * deck.sections[section][card]
        if others := [each for each in Counter(deck.sections[section]).elements() if each != card]:
            return others
        # It is alone there, as a hero is: so take what it pushed out, or else its built-in peers.
        before = self.catalogue.decks.get(deck.id, deck)
        for decks in ([before], self._built_in):
            held = {each for other in decks for each in other.sections.get(section, {})}
            if peers := sorted(held - {card}):
                self.notes.append(f"In {deck.id}, {card} is set against {', '.join(peers)}.")
                return peers
        return []


def _ids_in_filters(value: object) -> Iterator[str]:
    """The ids in filters. An effect's own "card" makes that card, and looks for none."""
    if isinstance(value, dict) and "card" in value and "do" not in value:
        yield from words_in(value["card"])
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _ids_in_filters(inner)


def cards_in(deck: Deck) -> list[str]:
    return [card for cards in deck.sections.values() for card in cards]
