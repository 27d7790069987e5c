"""How one game is introduced and summed up."""

from collections.abc import Sequence

from spellstack import Setup
from spellstack.loading.registry import title_of
from spellstack.replay.file import Replay
from spellstack_clients.text.narration import departures
from spellstack_clients.text.terminal import BOLD, say


def introduce(setup: Setup, players: Sequence[str], seed: int | str | None) -> None:
    say(title_of(setup.game) + ("" if seed is None else f", seed {seed}"), BOLD)
    for seat, name in enumerate(players):
        deck = f", with the deck {setup.decks[seat].name}" if seat < len(setup.decks) else ""
        say(f"p{seat + 1}: {name}{deck}")


def say_result(replay: Replay) -> None:
    outcome = replay.outcome
    winner = outcome.winner
    result = "A draw" if winner is None else f"p{winner + 1} ({replay.players[winner]}) wins"
    when = f"in turn {replay.turns}" if replay.turns else "before the first turn"
    say()
    if replay.setup.players > 2:
        for departure in departures(entry.event for entry in replay.events):
            say(departure)
    say(f"{result} {when}: {outcome.detail or outcome.reason}.", BOLD)


def summary(replay: Replay) -> dict[str, object]:
    return {
        "game": replay.setup.game,
        "players": replay.players,
        "seed": replay.seed,
        "winner": replay.outcome.winner,
        "reason": replay.outcome.reason,
        "detail": replay.outcome.detail,
        "turns": replay.turns,
        "choices": len(replay.choices),
        "digest": replay.digest,
    }
