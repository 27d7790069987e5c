"""Picks the games that a designer should watch: very early wins, and pairs of cards at work."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from msgspec import Struct

from spellstack_tools.arena.records import GameResult
from spellstack_tools.experiment.uses import ACTIVATED, PLAYED, TRIGGERED, Uses
from spellstack_tools.playtest.measurement import Sample
from spellstack_tools.playtest.plan import Question

EARLY = 2  # The winner's own turns.
MOST_SHOWN = 3


class EarlyWin(Struct, frozen=True):
    """The games that were won by the winner's second turn, with the same cards."""

    cards: tuple[str, ...]
    games: int
    replay: str
    deck: str  # The winner there,
    turn: int  # and which of its own turns it won in.


class _Win(NamedTuple):
    game: GameResult
    deck: str
    used: set[Question]  # The winner's measured cards that did something.


def early_wins(
    samples: Sequence[Sample],
    too_strong: Collection[Question],
    save_replay: Callable[[str, GameResult], str],
) -> list[EarlyWin]:
    """The commonest. If a winner used cards that are too strong, its others are not named."""
    groups = defaultdict[tuple[str, ...], list[_Win]](list)
    for win in _wins(samples):
        if _own_turns(win.game) <= EARLY:
            named = win.used.intersection(too_strong) or win.used
            groups[tuple(sorted(each.cards[0] for each in named))].append(win)
    found: list[EarlyWin] = []
    for cards, wins in sorted(groups.items(), key=lambda group: -len(group[1]))[:MOST_SHOWN]:
        game, deck, _ = min(wins, key=lambda win: win.game.turns)
        replay = save_replay(f"early-win-{len(found) + 1}", game)
        found.append(EarlyWin(cards, len(wins), replay, deck, _own_turns(game)))
    return found


def quickest_win(samples: Sequence[Sample], pair: Question) -> GameResult | None:
    games = (win.game for win in _wins(samples) if win.used.issuperset(pair.parts))
    return min(games, key=lambda game: game.turns, default=None)


def _own_turns(game: GameResult) -> int:
    return max(ceil(game.turns / len(game.seats)), 1)


def _wins(samples: Sequence[Sample]) -> Iterator[_Win]:
    """Those that were played out with the cards as they are."""
    for played, doses, _ in samples:
        for swapped, (game, uses) in enumerate(zip(played.games, played.uses, strict=True)):
            has_left = any(seat.forfeit or seat.conceded for seat in game.seats)
            if game.outcome.winner is not None and not (has_left or played.pairing.changes):
                side = (game.outcome.winner + swapped) % 2
                # The winner may have taken a card from the loser.
                measured = {*doses[0], *doses[1]}
                used, losers = (_acting(measured, uses[each]) for each in (side, 1 - side))
                if used or not losers:  # Otherwise the loser's own card may have killed them.
                    yield _Win(game, played.pairing.decks[side].id, used)


def _acting(cards: set[Question], uses: Uses) -> set[Question]:
    acts = {PLAYED, ACTIVATED, TRIGGERED}
    return {each for each in cards if acts.intersection(uses.get(each.cards[0], ()))}
