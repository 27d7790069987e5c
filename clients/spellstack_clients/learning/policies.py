"""Wraps a trained policy as an ordinary bot."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import SupportsIndex

from spellstack_clients.learning.encoder import Encoder, Observation, check_duel
from spellstack_clients.learning.pools import checked_pool, default_pool
from spellstack_clients.learning.question import NEXT_PAGE
from spellstack_clients.sdk import Choose, Option, Question


def bot(
    policy: Callable[[Observation], SupportsIndex],
    *,
    pool: Iterable[str] | None = None,
    version: int = 0,
) -> Choose:
    """A bot's `choose`, which shows `policy` what the environment would and takes its action.

    `pool` and `version` are those that the policy was trained with; by default those of `env()`.
    """
    ids = None if pool is None else checked_pool(pool)

    @cache
    def encoder_for(game: str) -> Encoder:
        return Encoder(game, default_pool(game) if ids is None else ids, version)

    def choose(question: Question) -> Option:
        encoder = encoder_for(question.game.name)
        check_duel(question.game.players)
        page = 0
        while True:
            observation, answers = encoder.encode(
                question.view, question.options, question.cards, question.game.decks, page
            )
            answer = encoder.answer(answers, policy(observation))
            if answer != NEXT_PAGE:
                return question.options[answer]
            page += 1

    return choose
