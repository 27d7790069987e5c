"""Has `decks tune` improve a deck of random cards, and has another bot measure the gain."""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from common import DUELS, report, spellstack_json
from spellstack.cardfile.deck_validator import DeckValidator
from spellstack.loading.registry import find_game
from spellstack.testing.host_decks import MOST_COPIES, with_section
from spellstack_tools.authoring.deck_writer import as_plain_list

LEAST_GAIN = 0.2
MOST_SECONDS = 300
CARDS = 40


def random_list(game: str, random: Random) -> str:
    """A built-in deck's other sections, with a main deck from all the cards."""
    catalogue = find_game(game).catalogue
    section_for = DeckValidator(catalogue).default_section
    cards = [card for card, entry in catalogue.cards.items() if not entry.card.token]
    pool = [card for card in cards if section_for(card) == "main"] * MOST_COPIES
    deck = random.choice([*catalogue.decks.values()])
    deck = with_section(deck, "main", Counter(random.sample(pool, CARDS)))
    return as_plain_list(catalogue, replace(deck, name="Random"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=DUELS, default=DUELS[0])
    parser.add_argument("--seed", type=int, default=1, help="for the deck")
    parser.add_argument("--judge", default="search:iterations=8", help="the other bot")
    parser.add_argument("--games", type=int, default=32, help="that it plays with each deck")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        Path(folder, "old.txt").write_text(random_list(args.game, Random(args.seed)))
        start = time.monotonic()
        flags = ["--output=new.txt", "--workers=2"]
        tuned = spellstack_json("decks", "tune", "old.txt", *flags, folder=folder)
        figures = {"seconds": round(time.monotonic() - start)}
        figures |= {key: tuned[key] for key in ("games", "gain", "gain_low", "gain_high")}
        if not tuned["output"]:
            return report(figures, False)
        flags = [f"--game={args.game}", f"--bot={args.judge}", f"--games={args.games}"]
        flags += ["--deck=old.txt", "--deck=new.txt", "--card=none", "--seed=900001"]
        old, new = spellstack_json("cards", "playtest", *flags, folder=folder)["decks"]
    judged = {d["deck"]: [d["score"], d["score_low"], d["score_high"]] for d in (old, new)}
    passed = new["score"] - old["score"] >= LEAST_GAIN and figures["seconds"] <= MOST_SECONDS
    return report({**figures, "judged": judged}, passed)


if __name__ == "__main__":
    sys.exit(main())
