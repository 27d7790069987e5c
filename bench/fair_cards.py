"""Counts the cards that a default playtest flags, of those that a long one finds fair."""

import argparse
import sys
from random import Random

from common import DUELS, report, spellstack_json
from spellstack.loading.registry import find_game

MOST_SHARE_FLAGGED = 0.05
FLAGGED = ("too strong", "too weak")


def verdicts(game: str, cards: list[str], *flags: str) -> dict[str, str]:
    flags += (f"--game={game}", "--no-suggestions", *(f"--card={card}" for card in cards))
    found = spellstack_json("cards", "playtest", *flags)
    measured = {card["card"]: card["measured"] for card in found["cards"] if card["measured"]}
    print(f"{found['games']} games, {found['confirming_games']} to confirm", file=sys.stderr)
    for card, each in measured.items():
        print(card, each["verdict"], each["reason"], each["effect"], sep=", ", file=sys.stderr)
    return {card: each["verdict"] for card, each in measured.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=DUELS, default="astral")
    parser.add_argument("--cards", type=int, default=64, help="for the long run, chosen by lot")
    parser.add_argument("--bot", default="search:iterations=32", help="for the long run")
    parser.add_argument("--games", type=int, default=960, help="for each card in the long run")
    args = parser.parse_args()
    decks = find_game(args.game).catalogue.decks.values()
    in_decks = sorted({card for deck in decks for card in deck.sections["main"]})
    cards = Random(1).sample(in_decks, args.cards)
    long = verdicts(args.game, cards, f"--bot={args.bot}", f"--games={args.games}", "--seed=900001")
    fair = [card for card in cards if long[card] == "fair"]
    default = verdicts(args.game, fair)
    flagged = [card for card in fair if default[card] in FLAGGED]
    figures = {
        "fair": len(fair),
        "flagged": flagged,
        "called_fair": [*default.values()].count("fair"),
    }
    return report(figures, len(flagged) <= MOST_SHARE_FLAGGED * len(fair))


if __name__ == "__main__":
    sys.exit(main())
