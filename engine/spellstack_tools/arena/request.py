"""Turns what a user asks of the arena into a plan, or into the rest of a stored one."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from msgspec.structs import replace

import spellstack
from spellstack import SetupError
from spellstack.cardfile.control_characters import why_refused
from spellstack.server.address import DEFAULT_ADDRESS
from spellstack.server.card_registry import DEFAULT_GAME
from spellstack.server.grpc.access_control import Access
from spellstack_clients.text.terminal import warn
from spellstack_tools.arena.entrants import arguments
from spellstack_tools.arena.entrants.entrants_file import read_entrants
from spellstack_tools.arena.entrants.sources import check_unchanged
from spellstack_tools.arena.plan import ListenSettings, Plan
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.seeds import seed_to_repeat, seeds_in
from spellstack_tools.arena.statistics import LARGEST_ELO, Sprt
from spellstack_tools.files import outputs
from spellstack_tools.game_request import GameRequest
from spellstack_tools.runner.bot import find_bot

FOLDER = Path("spellstack-arena")
GAMES = 200
SPRT_GAMES = 20_000
TIMEOUT = 10.0
WAIT = 60.0
DIFFERENCES = {
    "entrants": "other bots",
    "decks": "other decks, cards or options",
    "pool": "other decks",
    "seed": "another seed",
    "repeated": "another seed",
    "is_competition": "another seed",
    "timeout": "another --timeout",
    "gauntlet": "other pairings",
    "sprt": "another sequential test",
}


class ArenaRequest(GameRequest, frozen=True):
    bots: list[str]
    games: int | None
    gauntlet: bool
    entrants: Path | None
    seed: int | Path | None  # A path is a results file, whose seeds are to be used again.
    timeout: float | None
    sprt: bool
    sprt_elo: list[float] | None
    sprt_error: float | None
    local: bool
    wait: float | None  # Seconds, for a guest who is away.
    save: Path | None
    resume: Path | None


@contextmanager
def open_run(request: ArenaRequest, access: Access) -> Iterator[tuple[Results, Plan]]:
    """A results file that is new is removed again if no game comes to be in it."""
    if request.resume and not request.resume.exists():
        raise SetupError(f"there is no file {request.resume} to resume")
    asked = None if request.resume else _new_plan(request)
    path = request.resume or request.save or new_file(FOLDER)
    is_new = not (path.exists() and path.stat().st_size)
    with Results(path, write=True) as results:
        try:
            plan = asked if asked and not results.count() else _resumed(results, asked, request)
            for entrant in plan.entrants if plan.local else ():
                if not (entrant.bot and find_bot(entrant.bot, Path(entrant.folder)).is_python):
                    raise SetupError(
                        f"--local is for Python files and built-in bots, not {entrant.name}"
                    )
            if plan.has_guests:
                plan = replace(plan, door=_listen_settings(plan.door, access, request.wait))
            elif request.wait or access.listen != DEFAULT_ADDRESS:
                warn("No entrant has a token, so nothing listens for one or waits.")
            results.set_plan(plan)
            yield results, plan
        finally:
            if is_new and not results.count():
                results.discard()


def new_file(folder: Path) -> Path:
    outputs.make_folder(folder)
    for path in (folder / f"run-{number}.db" for number in count(1)):
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
            break
    return path


def _new_plan(request: ArenaRequest) -> Plan:
    if bool(request.bots) == bool(request.entrants):
        raise SetupError("name the bots, as in 'arena mybot.py greedy', or else give --entrants")
    if request.entrants and request.seed is not None:
        raise SetupError("a competition's seeds are secret, so --seed cannot be given")
    for bot in request.bots:  # It is the entrant's name too.
        if why := why_refused("name", bot, is_prose=True):  # A command may have several lines.
            raise SetupError(f"{bot!a}: {why}")
    decks = arguments.Decks(request)
    pool = decks.pool(request.deck)
    if request.entrants:
        entrants = read_entrants(request.entrants, decks)
    else:
        entrants = arguments.from_arguments(request.bots, pool if request.deck else [], decks)
    if request.deck and len(request.bots) != 1 and all(each.deck is not None for each in entrants):
        raise SetupError("every entrant brings its own deck, so --deck would not be used")
    warn(*decks.notices)
    sprt, is_chosen = _sprt(request, len(entrants)), isinstance(request.seed, int)
    plan = Plan(
        engine=spellstack.__version__,
        entrants=tuple(entrants),
        decks=tuple(decks.setups),
        pool=tuple(map(decks.number, pool)),
        rounds=0,
        seed=str(request.seed) if is_chosen else None,
        timeout=time_limit(request.timeout),
        gauntlet=request.gauntlet,
        local=request.local,
        sprt=sprt,
        flags=tuple(duel_flags(request, request.timeout)),
        deck_arguments=tuple(decks.arguments),
        is_secret=not (is_chosen or request.entrants),
    )
    if isinstance(request.seed, Path):
        plan = replace(plan, repeated=seeds_in(request.seed, plan))
    if plan.has_guests and plan.sides < plan.seats:
        raise SetupError(
            f"an entrant with a token holds one seat at a time, so {plan.seats} seats "
            f"take {plan.seats} entrants or more, and no --gauntlet"
        )
    return replace(plan, rounds=_rounds(plan, request.games or (SPRT_GAMES if sprt else GAMES)))


def time_limit(timeout: float | None) -> float:
    """As a plan has it, where 0 is no limit."""
    return 0.0 if timeout == math.inf else timeout or TIMEOUT


def duel_flags(request: GameRequest, timeout: float | None) -> Iterator[str]:
    """Those with which `duel` would play the same game."""
    if request.game_name != DEFAULT_GAME:
        yield from ("--game", request.game_name)
    for flag, value in (("--players", request.players), ("--timeout", timeout)):
        if value:
            yield from (flag, f"{value:g}")
    for path in request.cards:
        yield from ("--cards", path)
    for option in request.option:
        yield from ("--option", "=".join(option))


def _resumed(results: Results, asked: Plan | None, request: ArenaRequest) -> Plan:
    """The plan to go on with, if what is stored and what is asked for agree."""
    stored, path = results.plan(), results.path
    for entrant in stored.entrants:
        check_unchanged(entrant)
    if stored.engine != spellstack.__version__:
        warn(f"Spellstack {stored.engine} began this run, and its rules may differ from ours.")
    rounds = stored.rounds
    if request.games:
        rounds = asked.rounds if asked else _rounds(stored, request.games)
    if rounds < stored.rounds:
        raise SetupError(
            f"{path} is a run of {stored.sides * stored.rounds} games, and cannot be cut"
        )
    if rounds > stored.rounds and stored.is_competition:
        raise SetupError("a competition's length is fixed when it starts")
    plan = replace(stored, rounds=rounds, local=stored.local or request.local)
    if not asked:
        return plan
    if isinstance(request.seed, int):  # It is the user's own from here on, if it is this run's.
        plan = replace(plan, is_secret=False)
        stored = replace(stored, seed=seed_to_repeat(stored, results, is_finished=False))
    elif not asked.is_competition:
        repeated = asked.repeated if request.seed else stored.repeated
        asked = replace(asked, seed=stored.seed, repeated=repeated)
    for name, what in DIFFERENCES.items():
        if getattr(stored, name) != getattr(asked, name):
            raise SetupError(f"{path} holds a run with {what}: --save to another file")
    return plan


def _listen_settings(
    stored: ListenSettings | None, access: Access, wait: float | None
) -> ListenSettings:
    """A run that is resumed listens as it did before, where the user says nothing else."""
    listen, tls, insecure = access.listen, access.tls, access.insecure
    if stored:
        if stored.has_key and not access.join_key:
            raise SetupError(
                "this competition has a --join-key, which is not stored: give it again"
            )
        listen = stored.listen if listen == DEFAULT_ADDRESS else listen
        tls, insecure = tls or stored.tls, insecure or stored.insecure
        wait = wait or stored.wait or math.inf
    Access(listen, access.join_key, tls=tls, insecure=insecure).check()
    cert, key = (str(path.absolute()) for path in tls) if tls else (None, None)
    seconds = None if wait == math.inf else wait or WAIT
    return ListenSettings(listen, cert, key, insecure, seconds, bool(access.join_key))


def _rounds(plan: Plan, games: int) -> int:
    rounds = math.ceil(games / plan.sides)
    if games % plan.sides:
        unit, who = ("pairs", "pairing") if plan.seats == 2 else ("rotations", "bot")
        warn(f"Games come in {unit}, so each {who} plays {rounds * plan.sides}.")
    return rounds


def _sprt(request: ArenaRequest, entrants: int) -> Sprt | None:
    if not (request.sprt or request.sprt_elo or request.sprt_error is not None):
        return None
    if entrants != 2 or request.entrants:
        raise SetupError("--sprt is for a match between two bots")
    sprt = Sprt(*request.sprt_elo or ())
    sprt = sprt if request.sprt_error is None else replace(sprt, error=request.sprt_error)
    if not -LARGEST_ELO <= sprt.elo0 < sprt.elo1 <= LARGEST_ELO:
        raise SetupError(f"--sprt-elo takes a lower and a higher Elo, within {LARGEST_ELO:g} of 0")
    if not 1e-9 <= sprt.error < 0.5:
        raise SetupError("--sprt-error must be from 1e-9 to under 0.5, such as 0.05")
    return sprt
