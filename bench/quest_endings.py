"""Plays a quest with `greedy` in every seat and a new seed each time, and counts the endings.

Exits with 1 unless nine games in ten end in a victory, each kind of victory occurs, and fewer
than one in five end in the turn in which Mage Master has its first Mage.
"""

import argparse
import sys
from collections import Counter
from statistics import fmean

import spellstack
from common import report
from spellstack_clients import sdk
from spellstack_clients.bots import greedy
from support.direct_play import VICTORIES, play

MIN_VICTORIES = 0.9
MAX_SUDDEN = 0.2


def ending(game: spellstack.Game, seed: int) -> tuple[str, int, bool]:
    """The reason, the last turn, and whether that was the turn of the first Mage."""
    orbs = [name for name, card in game.cards.items() if "role.orb" in card.values]
    promotions = []

    def choose(question: sdk.Question) -> sdk.Option:
        option = greedy.choose(question)
        if option.verb == "visit" and option.card in orbs:
            promotions.append(question.view.turn)
        return option

    state = play(game, seed, [choose] * game.players)
    assert state.outcome
    return state.outcome.reason, state.turn, promotions[:1] == [state.turn]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=VICTORIES, default="magemaster")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--cards", action="append", default=[], help="your own cards or map")
    parser.add_argument("--turn-limit", type=int, help="in place of the game's own")
    args = parser.parse_args()
    options = {"turn_limit": args.turn_limit} if args.turn_limit else {}
    game = spellstack.load(args.game, players=args.players, cards=args.cards, options=options)
    reasons, turns, sudden = zip(*[ending(game, seed) for seed in range(args.games)], strict=True)
    endings = Counter(reasons)
    won = [endings[reason] for reason in VICTORIES[args.game]]
    figures = {"endings": endings, "mean_turns": round(fmean(turns)), "most_turns": max(turns)}
    if args.game == "magemaster":
        figures["share_in_first_mages_turn"] = round(fmean(sudden), 3)
    is_decided = all(won) and sum(won) >= MIN_VICTORIES * args.games
    return report(figures, is_decided and fmean(sudden) < MAX_SUDDEN)


if __name__ == "__main__":
    sys.exit(main())
