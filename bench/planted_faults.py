"""Plants faults in built-in cards, and counts those that a playtest with its defaults flags."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from common import DUELS, report, spellstack_json
from spellstack import Deck
from spellstack.cardfile.catalogue import Entry
from spellstack.loading.registry import find_game
from spellstack.testing.host_decks import with_section

Raw = dict[str, Any]

FAULTS = 20  # In each game.
ALONE = 8  # Of those. The others come three to a deck.
SLOW = ("grand_revival", "high_perch")  # As hosts of every game, they would take too long.
LEAST_SHARE_FLAGGED = 0.95
WIN = {"do": "win"}
LIFE = {"astral": "life", "metamancers": "health"}


class Fault(NamedTuple):
    kind: str
    verdict: str
    cards: list[Raw]


class Planter:
    """Each method takes a card of one deck, and gives it a fault."""

    def __init__(self, game: str, deck: Deck, random: Random) -> None:
        cards = find_game(game).catalogue.cards
        self._game, self._free = game, [cards[card] for card in deck.sections["main"]]
        random.shuffle(self._free)

    def too_cheap(self) -> Fault:
        self._free.sort(key=lambda entry: entry.card.least_cost < 6)
        card = self._take("creature", lambda cost: cost >= 5)
        return Fault("too cheap", "too strong", [card | self._cost(0)])

    def too_large(self) -> Fault:
        card, life = self._take("creature", lambda cost: cost <= 3), LIFE[self._game]
        larger = {"attack": 3 * card["attack"] + 4, life: 3 * card[life] + 4}
        return Fault("too large", "too strong", [card | larger])

    def winning_mode(self) -> Fault:
        card = self._take("spell", lambda cost: cost <= 4, needs="effects")
        usual = {key: card.pop(key) for key in ("targets", "effects") if key in card}
        return Fault("winning mode", "too strong", [card | {"modes": [usual, {"effects": [WIN]}]}])

    def engine(self) -> Fault:
        card = self._take("creature", lambda cost: cost <= 3)
        gain = {"do": "gain", "what": "power", "amount": 2}
        ability: Raw = {"when": "end_step", "by": "you", "effects": [{"do": "draw"}, gain]}
        if self._game == "metamancers":
            effects = [{"do": "draw"}, gain | {"what": "iron"}]
            ability = {"cost": {"health": 1, "quench": False}, "effects": effects}
        return Fault("engine", "too strong", [_with_ability(card, ability)])

    def combination(self) -> Fault:
        """Neither names the other, and neither gains anything by itself."""
        cards = [self._take("creature", lambda cost: cost <= 4) for _ in range(2)]
        marks = [f"{card['id']}_mark" for card in cards]
        for at, (own, other) in enumerate((marks, marks[::-1])):
            is_marked = {"amount": f"you.counters.{other}", "at_least": 1}
            effects = [{"do": "add_counters", "counter": own, "on": "you"}]
            wins = {"do": "if", "if": is_marked, "then": [WIN]}
            ability = {"when": "enter", "what": "self", "effects": [*effects, wins]}
            cards[at] = _with_ability(cards[at], ability)
        return Fault("combination", "too strong", cards)

    def too_dear(self) -> Fault:
        card = self._take("creature", lambda cost: cost <= 3)
        return Fault("too dear", "too weak", [card | self._cost(12)])

    def useless(self) -> Fault:
        card = self._take("spell", lambda cost: cost >= 2)
        kept = {key: card[key] for key in ("id", "name", "type", "cost", "melt") if key in card}
        effects = [{"do": "heal", "on": "you", "amount": 1}]
        return Fault("useless", "too weak", [kept | {"effects": effects}])

    def _take(self, kind: str, fits: Callable[[int], bool], needs: str = "cost") -> Raw:
        def is_fit(entry: Entry) -> bool:
            is_plain = all(type(entry.raw.get(key, 0)) is int for key in ("attack", "health"))
            is_plain = is_plain and entry.raw.get("health") != 0  # It copies another.
            is_plain = is_plain and not (entry.card.faces or entry.card.alternatives)
            is_plain = is_plain and '"x"' not in json.dumps(entry.raw) and needs in entry.raw
            return is_plain and entry.raw["type"] == kind and fits(entry.card.least_cost)

        entry = [*filter(is_fit, self._free)][0]
        self._free.remove(entry)
        return dict(entry.raw)

    def _cost(self, amount: int) -> Raw:
        return {"cost": amount if self._game == "astral" else {"any": amount}}


KINDS = [Planter.too_cheap, Planter.too_large, Planter.useless, Planter.winning_mode]
KINDS += [Planter.engine, Planter.too_dear, Planter.combination]


def _with_ability(card: Raw, ability: Raw) -> Raw:
    return card | {"abilities": [*card.get("abilities", []), ability]}


def card_files(game: str, seed: int) -> Iterator[tuple[list[Fault], Raw]]:
    """Each with its faults. Several come with a deck that has four copies of each."""
    random, kinds = Random(f"{game} {seed}"), cycle(KINDS)
    decks = [deck for deck in find_game(game).catalogue.decks.values() if deck.id not in SLOW]
    for count in [1] * ALONE + [3] * ((FAULTS - ALONE) // 3):
        wanted, faults = [*islice(kinds, count)], list[Fault]()
        while not faults:
            planter = Planter(game, deck := random.choice(decks), random)
            try:
                faults = [plant(planter) for plant in wanted]
            except IndexError:  # That deck lacks such cards.
                continue
        cards = [card for fault in faults for card in fault.cards]
        content: Raw = {"format": 1, "game": game, "cards": cards}
        if count > 1:
            deck = with_section(deck, "main", deck.sections["main"] | {c["id"]: 4 for c in cards})
            content["decks"] = [{"id": "planted", **deck.sections}]
        yield faults, content


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=DUELS, action="append")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--workers", type=int)
    args, rows = parser.parse_args(), []
    flags = ["--no-suggestions", *[f"--workers={args.workers}"] * bool(args.workers)]
    for game in args.game or DUELS:
        for faults, content in card_files(game, args.seed):
            with TemporaryDirectory() as folder:
                Path(folder, "set.json").write_text(json.dumps(content))
                found = spellstack_json("cards", "playtest", "set.json", *flags, folder=folder)
            measured = {card["card"]: card["measured"] for card in found["cards"]}
            for kind, verdict, cards in faults:
                figures = [measured[card["id"]] for card in cards]
                rows.append((verdict, {each["verdict"] for each in figures}))
                said = [
                    f"{m['verdict']} ({m['reason']}, {100 * m['effect']:+.0f})" for m in figures
                ]
                where = f"{len(faults)} in {found['games']} games"
                print(game, kind, cards[0]["id"], where, *said, sep=", ", file=sys.stderr)
    flagged = sum(given == {wanted} for wanted, given in rows)
    called_fair = sum("fair" in given for _, given in rows)
    passed = flagged >= LEAST_SHARE_FLAGGED * len(rows) and not called_fair
    return report({"faults": len(rows), "flagged": flagged, "called_fair": called_fair}, passed)


if __name__ == "__main__":
    sys.exit(main())
