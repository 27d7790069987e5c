"""Plays games with a `choose` function."""

from collections.abc import Callable, Iterator
from operator import index

import grpc

from spellstack_clients.sdk.client import Client
from spellstack_clients.sdk.connection import TOKEN_VARIABLE, ClientError, Server, from_environment
from spellstack_clients.sdk.question import Question, Result
from spellstack_wire.views import Option

Choose = Callable[[Question], Option]

MOST_AT_ONCE = 1_000  # A server allows a client no more, and takes many refusals for a flood.
MOVED_ON = grpc.StatusCode.FAILED_PRECONDITION


def play(choose: Choose, server: Server | str | None = None, *tokens: str) -> list[Result]:
    """Plays every token's seat at once on one stream, and gives their results in that order.

    The server and a token default to those in the environment, where `spellstack duel` puts them.
    """
    with Client(server) as client:
        handles = [client.join(token) for token in tokens or [from_environment(TOKEN_VARIABLE)]]
        by_handle = {result.handle: result for result in results(choose, client)}
    return [by_handle[handle] for handle in handles if handle in by_handle]


def play_games(
    choose: Choose, client: Client, enter: Callable[[], object], games: int, *, at_once: int = 16
) -> Iterator[Result]:
    """Calls `enter`, such as `client.queue`, once for each game, and yields each as it ends."""
    return play_paced(choose, client, enter, index(games), lambda: index(at_once))


def play_paced(
    choose: Choose,
    client: Client,
    enter: Callable[[], object],
    games: int,
    at_once: Callable[[], int],
) -> Iterator[Result]:
    """The same, but it asks `at_once` afresh after each answer."""
    entered = ended = 0

    def enter_more() -> None:
        nonlocal entered
        while entered < min(games, ended + at_once(), ended + MOST_AT_ONCE):
            enter()
            entered += 1

    def choose_and_enter(question: Question) -> Option:
        choice = choose(question)
        enter_more()
        return choice

    enter_more()
    for result in results(choose_and_enter, client):
        ended += 1
        enter_more()
        yield result


def results(choose: Choose, client: Client) -> Iterator[Result]:
    """Answers all the client's questions, and yields each game's end."""
    for message in client:
        if isinstance(message, Result):
            yield message
        elif isinstance(message, Question):
            try:
                client.answer(message, choose(message))
            except ClientError as error:
                # A sample was refused because the game moved on. That must not cost the others.
                if error.status != MOVED_ON:
                    raise
