"""The PettingZoo environment."""

from collections.abc import Iterable, Mapping, Sequence
from operator import index
from os import PathLike
from random import Random
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped, unused-ignore]
from pettingzoo.utils import OrderEnforcingWrapper  # type: ignore[import-untyped, unused-ignore]

import spellstack
from spellstack import Outcome, SetupError, State
from spellstack_clients.learning.encoder import Encoder, Observation, check_duel
from spellstack_clients.learning.layout import MAX_FEATURE
from spellstack_clients.learning.pools import checked_pool, default_pool
from spellstack_clients.learning.question import NEXT_PAGE, Answers
from spellstack_wire.text import one_line

Path = str | PathLike[str]

AGENTS = ("player_0", "player_1")
RENDER_MODES = ("ansi", "human")


def env(
    game: str = "metamancers",
    *,
    decks: Sequence[Path] | Path | None = None,
    cards: Iterable[Path] | Path = (),
    options: Mapping[str, Any] | None = None,
    pool: Iterable[str] | None = None,
    render_mode: str | None = None,
    version: int = 0,
) -> AECEnv[str, Observation, int]:
    """`raw_env`, inside PettingZoo's check on the order of calls."""
    return OrderEnforcingWrapper(
        raw_env(
            game,
            decks=decks,
            cards=cards,
            options=options,
            pool=pool,
            render_mode=render_mode,
            version=version,
        )
    )


class raw_env(AECEnv[str, Observation, int]):  # type: ignore[misc, unused-ignore]  # noqa: N801
    """A duel, in which `player_0` has seat 0 and the first deck.

    `game`, `decks`, `cards` and `options` are those of `spellstack.load`. `pool` has the ids of the
    cards that observations know by name; by default all that are built in or in the given files.
    With `version` 1, observations also hold modes, X and the agent's own play so far.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": "spellstack_v0",
        "render_modes": list(RENDER_MODES),
        "is_parallelizable": False,
    }

    def __init__(
        self,
        game: str = "metamancers",
        *,
        decks: Sequence[Path] | Path | None = None,
        cards: Iterable[Path] | Path = (),
        options: Mapping[str, Any] | None = None,
        pool: Iterable[str] | None = None,
        render_mode: str | None = None,
        version: int = 0,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *RENDER_MODES):
            raise SetupError(f'render_mode is "ansi", "human" or None, not {render_mode!r}')
        files = [cards] if isinstance(cards, str | PathLike) else list(cards)
        decks = [decks] * len(AGENTS) if isinstance(decks, str | PathLike) else decks
        self.game = spellstack.load(game, decks=decks, cards=files, options=options)
        check_duel(self.game.players)
        own = self.game.own_cards
        ids = default_pool(self.game.name, own) if pool is None else checked_pool(pool)
        self._encoder = Encoder(self.game.name, ids, version)
        self.layout = self._encoder.layout
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "name": f"spellstack_{self.game.name}_v{version}"}
        self.possible_agents = list(AGENTS)
        features, actions = len(self.layout.features), len(self.layout.actions)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, MAX_FEATURE, (features,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in AGENTS
        }
        self._seeds = Random()
        self._page = 0
        self._answers: Answers | None = None  # Kept from `observe`, so that `step` need not encode.

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deals `game.new(seed)`, and the seed also settles the games of later resets.

        With `options={"state": state}`, it goes on from a copy of that state instead.
        """
        given = (options or {}).get("state")
        start = None if given is None else self._copy_of(given)
        if seed is None:
            seed = self._seeds.getrandbits(128)
        else:
            self._seeds = Random(str(index(seed)))  # As an int, -1 would be the same as 1.
        self._state = self.game.new(seed) if start is None else start
        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[0]
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}
        self._page = 0
        self._after_change()

    def observe(self, agent: str) -> Observation:
        if agent not in AGENTS:
            raise ValueError(f"there is no agent {agent!r}, only {' and '.join(AGENTS)}")
        state, seat = self._state, AGENTS.index(agent)
        asked = seat == state.seat
        options = [state.option(option) for option in state.options()] if asked else []
        observation, answers = self._encoder.encode(
            state.view(seat), options, state.game.cards, state.game.setup.decks, self._page
        )
        if asked:
            self._answers = answers
        return observation

    def step(self, action: SupportsIndex | None) -> None:
        """An action that the mask forbids raises `IllegalOption`, and changes nothing."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        answer = self._encoder.answer(self._legal(), action)
        if answer == NEXT_PAGE:
            self._page += 1
        else:
            self._page = 0
            self._state.apply(self._state.options()[answer])
        self._after_change()

    def describe(self, action: SupportsIndex) -> str:
        """An action's name and, if it is legal, what it does now."""
        number = self._encoder.check_action(action)
        name, answer = self.layout.actions[number], self._legal().get(number)
        if answer is None:
            return f"{name}: not legal now"
        if answer == NEXT_PAGE:
            return f"{name}: see the next page of options"
        return f"{name}: {self._state.describe(self._state.options()[answer])}"

    def snapshot(self) -> State:
        """A copy of the game in progress, secrets included."""
        return self._state.clone()

    def render(self) -> str | None:
        """The game as the asked agent sees it, with its legal actions."""
        if self.render_mode is None:
            logger.warn('render() needs render_mode="ansi" or "human"')
            return None
        actions = [one_line(f"{n:5} {self.describe(n)}") for n in sorted(self._legal())]
        text = "\n".join((str(self._state.view(self._state.seat)), *actions))
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this beside `render`."""

    def _copy_of(self, state: object) -> State:
        if not isinstance(state, State) or state.game.name != self.game.name:
            raise SetupError(f'options["state"] must be a state of {self.game.name}, not {state!r}')
        copy = state.clone()
        copy.resume()
        return copy

    def _legal(self) -> Answers:
        if self._answers is None and self._state.seat is not None:
            self.observe(AGENTS[self._state.seat])
        return self._answers or {}

    def _after_change(self) -> None:
        self._answers = None
        seat, outcome = self._state.seat, self._state.outcome
        if seat is not None:
            self.agent_selection = AGENTS[seat]
        if outcome is not None:
            self._finish(outcome)
        if self.render_mode == "human":
            self.render()

    def _finish(self, outcome: Outcome) -> None:
        ended = self.truncations if outcome.reason == "limit" else self.terminations
        for seat, agent in enumerate(AGENTS):
            ended[agent] = True
            self.infos[agent] = {"reason": outcome.reason, "detail": outcome.detail}
            if outcome.winner is not None:
                self.rewards[agent] = 1.0 if seat == outcome.winner else -1.0
        self._accumulate_rewards()
