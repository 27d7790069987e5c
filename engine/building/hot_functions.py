"""Prints the engine's functions that play spends its time in. Only those are optimised.

It counts calls in some seeded games and scenarios, so the list is the same on every machine.
"""

import cProfile
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import cast

import spellstack
from spellstack.loading.registry import find_game
from spellstack.server.grpc.notices import UpdateEncoder
from spellstack.server.listener import Listener
from spellstack.server.table_manager import TableManager
from spellstack.server.updates import Update
from spellstack.testing.card_suite import Suite
from spellstack_wire import updates, views
from spellstack_wire.codec.answers import encode_answer
from spellstack_wire.codec.lazy import UpdateReader
from spellstack_wire.codec.reader import Reader
from spellstack_wire.v1 import play_pb2

# For each game: how many choices, in games of how many at most.
GAMES = {
    "metamancers": (3_000, 250),
    "astral": (1_200, 250),
    "magemaster": (1_200, 600),
    "realm": (1_200, 600),
}
STACKS = Path(__file__).parents[1] / "spellstack_tools/bench/workloads.json"


def play(game: spellstack.Game, seed: int, choices: int) -> int:
    """Does all that a server or a search would, though less often. Returns the choices made."""
    chooser, state = random.Random(seed), game.new(seed, record=seed % 2 == 0)
    for made in range(choices):
        if state.over or state.seat is None:
            return made
        if made % 10 == 0:
            state.view(state.seat)
            state.option_keys()
            state.option_appeals()
            for option in state.options():
                state.option(option)
        if made % 25 == 0:
            state.clone().determinize(state.seat, seed)
        if made % 150 == 30:
            game.loads(state.dumps())
            state.clone().forecast(seed, 2)
        if made % 150 == 40:
            state.option_scores(seed)
            state.search(seed, iterations=8)
        state.apply(chooser.choice(state.options()))
        state.take_events()
    return choices


def profile_games() -> cProfile.Profile:
    profile = cProfile.Profile(builtins=False, subcalls=False)
    for name, (choices, longest) in GAMES.items():
        decks = find_game(name).default_decks
        pairs = [[deck, decks[at - 1]] for at, deck in enumerate(decks)]
        games = [spellstack.load(name, decks=pair) for pair in pairs]
        seed, left = 0, choices
        while left > 0:
            left -= profile.runcall(play, games[seed % len(games)], seed, min(left, longest))
            seed += 1
    return profile


class Player(Listener):
    """Does with its updates what a server and a client would."""

    def __init__(self) -> None:
        self.update: Update | None = None
        self._encoder = UpdateEncoder(1, deltas=True)
        self._updates = UpdateReader()
        makers = vars(views) | vars(updates) | {"Event": bytes, "View": bytes}
        self._reader = Reader(play_pb2.Update.DESCRIPTOR, makers)

    def send(self, update: Update) -> None:
        self.update = update
        sent = play_pb2.PlayResponse.FromString(self._encoder.notice(update)).notices[0].update
        if lazy := self._updates.add(self._reader.read(sent.SerializeToString()), False):
            lazy.view()
            lazy.events()
        encode_answer(1, update.number, 0, 0)

    def drop(self, why: str) -> None:
        raise AssertionError(why)


def serve(game: spellstack.Game) -> None:
    table, chooser = TableManager().open_table(game, 1), random.Random(1)
    players = [Player(), Player()]
    for seat, player in enumerate(players):
        table.sit(seat, player)
    while table.asked is not None and (asked := players[table.asked].update):
        table.answer(table.asked, asked.number, chooser.randrange(len(asked.options)))


def profile_server() -> cProfile.Profile:
    profile = cProfile.Profile(builtins=False, subcalls=False)
    profile.runcall(serve, spellstack.load())
    return profile


def profile_stacks() -> cProfile.Profile:
    """Random play seldom makes a deep stack, or many triggers at once."""
    profile = cProfile.Profile(builtins=False, subcalls=False)
    for scenario in Suite([STACKS]).scenarios():
        profile.runcall(scenario.run)
    return profile


def called_often(profile: cProfile.Profile, least: int) -> Iterator[tuple[str, str]]:
    """The module and the name of each of our functions that has had that many calls."""
    root = Path(spellstack.__file__).parents[1]
    for entry in profile.getstats():
        code = cast(CodeType, entry.code)
        path = Path(code.co_filename)
        is_named = "<" not in code.co_qualname  # Not a comprehension, nor an inner function.
        if entry.callcount >= least and is_named and path.is_relative_to(root):
            yield ".".join(path.relative_to(root).with_suffix("").parts), code.co_qualname


def main() -> None:
    profiles = {profile_games(): 150, profile_server(): 50, profile_stacks(): 8}
    print(json.dumps([name for each in profiles.items() for name in called_often(*each)]))


if __name__ == "__main__":
    try:
        main()
    except spellstack.SpellstackError as error:
        sys.exit(f"The build plays with the built-in cards, so mend them first.\n{error}")
