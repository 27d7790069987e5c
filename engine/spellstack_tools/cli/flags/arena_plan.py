"""The flags of `spellstack arena` that say what is played, and the plan that they make."""

import argparse
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

import spellstack
from spellstack import SetupError
from spellstack.cardfile.control_characters import why_refused
from spellstack.server.card_registry import DEFAULT_GAME
from spellstack_clients.sdk.connection import KEY_VARIABLE
from spellstack_clients.text.terminal import warn
from spellstack_tools.arena.entrants import arguments
from spellstack_tools.arena.entrants.entrants_file import read_entrants
from spellstack_tools.arena.entrants.sources import check_unchanged
from spellstack_tools.arena.plan import ListenSettings, Plan
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.seeds import seed_to_repeat, seeds_in
from spellstack_tools.arena.statistics import LARGEST_ELO, Sprt
from spellstack_tools.cli.flags import common
from spellstack_tools.cli.flags.listen import read_access
from spellstack_tools.runner.processes import find_bot

GAMES = 200
SPRT_GAMES = 20_000
TIMEOUT = 10.0
WAIT = 60.0
DECK_HELP = (
    "a deck or deck file, or 'all' (repeatable): the bots take turns with every two of them, "
    "and a single bot enters once with each"
)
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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bots", nargs="*", metavar="BOT", help=f"{common.BOT_HELP}; BOT@DECK brings a deck")
    games = f"for each pairing; with more seats, for each bot (default: {GAMES})"
    add("--games", type=common.positive, metavar="N", help=games)
    add("--gauntlet", action="store_true", help="the first bot against the rest; no round robin")
    add("--entrants", type=Path, metavar="FILE", help="hold a competition, with secret seeds")
    seed = "the same seed gives the same results; a results file gives the seeds of its games"
    add("--seed", type=_seed, metavar="N|FILE", help=seed)
    add(
        "--timeout",
        type=common.seconds,
        metavar="SECONDS",
        help=f"a bot that takes longer over one answer forfeits (default: {TIMEOUT:g})",
    )
    add = parser.add_argument_group("stopping as soon as the answer is known").add_argument
    add("--sprt", action="store_true", help="test whether the first of two bots is the better")
    add("--sprt-elo", type=float, nargs=2, metavar=("H0", "H1"), help="default: 0 30")
    add("--sprt-error", type=float, metavar="P", help="the risk of a wrong answer (default: 0.05)")
    common.add_game_arguments(parser, DECK_HELP)


def _seed(text: str) -> int | Path:
    with suppress(ValueError):
        return int(text)
    if not os.path.isfile(text):  # noqa: PTH113
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number or a results file")
    return Path(text)


def refuse_changes(args: argparse.Namespace, may_extend: bool) -> None:
    add_arguments(parser := argparse.ArgumentParser())
    for name, default in vars(parser.parse_args([])).items():
        if getattr(args, name) != default and not (name == "games" and may_extend):
            flag = "a BOT" if name == "bots" else f"--{name.replace('_', '-')}"
            raise SetupError(f"the results file says what is played, so {flag} cannot be given")


def from_arguments(args: argparse.Namespace) -> Plan:
    if bool(args.bots) == bool(args.entrants):
        raise SetupError("name the bots, as in 'arena mybot.py greedy', or else give --entrants")
    if args.entrants and args.seed is not None:
        raise SetupError("a competition's seeds are secret, so --seed cannot be given")
    for bot in args.bots:  # It is the entrant's name too.
        if why := why_refused("name", bot, is_prose=True):  # A command may have several lines.
            raise SetupError(f"{bot!a}: {why}")
    decks = arguments.Decks(args.game, args.cards, args.players, dict(args.option))
    pool = decks.pool(args.deck)
    if args.entrants:
        entrants = read_entrants(args.entrants, decks)
    else:
        entrants = arguments.from_arguments(args.bots, pool if args.deck else [], decks)
    if args.deck and len(args.bots) != 1 and all(each.deck is not None for each in entrants):
        raise SetupError("every entrant brings its own deck, so --deck would not be used")
    for notice in decks.notices:
        warn(notice)
    sprt, is_chosen = _sprt(args, len(entrants)), isinstance(args.seed, int)
    plan = Plan(
        engine=spellstack.__version__,
        entrants=tuple(entrants),
        decks=tuple(decks.setups),
        pool=tuple(map(decks.number, pool)),
        rounds=0,
        seed=str(args.seed) if is_chosen else None,
        timeout=timeout(args),
        gauntlet=args.gauntlet,
        local=args.local,
        sprt=sprt,
        flags=tuple(duel_flags(args.game, args.cards, args)),
        deck_arguments=tuple(decks.arguments),
        is_secret=not (is_chosen or args.entrants),
    )
    if isinstance(args.seed, Path):
        plan = replace(plan, repeated=seeds_in(args.seed, plan))
    if plan.has_guests and plan.sides < plan.seats:
        raise SetupError(
            f"an entrant with a token holds one seat at a time, so {plan.seats} seats "
            f"take {plan.seats} entrants or more, and no --gauntlet"
        )
    return replace(plan, rounds=_rounds(plan, args.games or (SPRT_GAMES if sprt else GAMES)))


def timeout(args: argparse.Namespace) -> float:
    seconds: float = args.timeout or TIMEOUT
    return seconds if seconds < math.inf else 0.0


def duel_flags(game: str, cards: Sequence[str], args: argparse.Namespace) -> Iterator[str]:
    if game != DEFAULT_GAME:
        yield from ("--game", game)
    for flag in ("players", "timeout"):
        if value := getattr(args, flag):
            yield from (f"--{flag}", f"{value:g}")
    for path in cards:
        yield from ("--cards", path)
    for option in args.option:
        yield from ("--option", "=".join(option))


def settle(results: Results, asked: Plan | None, args: argparse.Namespace) -> Plan:
    """The plan to go on with, if what is stored and what is asked for agree."""
    stored = results.plan() if not asked or results.count() else None
    plan, path = stored or asked, results.path
    assert plan
    if stored:
        _check_bots(stored)
        rounds = asked.rounds if asked else _rounds(stored, args.games or 0)
        if args.games and rounds < stored.rounds:
            games = stored.sides * stored.rounds
            raise SetupError(f"{path} is a run of {games} games, and cannot be cut")
        if args.games and rounds > stored.rounds and stored.is_competition:
            raise SetupError("a competition's length is fixed when it starts")
        plan = replace(stored, rounds=rounds if args.games else stored.rounds)
        plan = replace(plan, local=stored.local or args.local)
    if stored and asked:
        if isinstance(args.seed, int):  # It is the user's own from here on, if it is this run's.
            plan = replace(plan, is_secret=False)
            stored = replace(stored, seed=seed_to_repeat(stored, results, is_finished=False))
        elif not asked.is_competition:
            repeated = asked.repeated if args.seed else stored.repeated
            asked = replace(asked, seed=stored.seed, repeated=repeated)
        for name, what in DIFFERENCES.items():
            if getattr(stored, name) != getattr(asked, name):
                raise SetupError(f"{path} holds a run with {what}: --save to another file")
    for entrant in plan.entrants if plan.local else ():
        if not (entrant.bot and find_bot(entrant.bot, Path(entrant.folder)).is_python):
            raise SetupError(f"--local is for Python files and built-in bots, not {entrant.name}")
    return replace(plan, door=_listen_settings(plan.door, args)) if plan.has_guests else plan


def _listen_settings(stored: ListenSettings | None, args: argparse.Namespace) -> ListenSettings:
    """Fills in `args` from the run that is resumed, where they say nothing."""
    if stored:
        args.listen = stored.listen if args.listen == common.DEFAULT_ADDRESS else args.listen
        args.wait = args.wait or stored.wait or math.inf
        args.insecure |= stored.insecure
        if stored.tls_cert and stored.tls_key and not (args.tls_cert or args.tls_key):
            args.tls_cert, args.tls_key = Path(stored.tls_cert), Path(stored.tls_key)
    args.wait = args.wait or WAIT
    if stored and stored.has_key and not (args.join_key or os.environ.get(KEY_VARIABLE)):
        raise SetupError("this competition has a --join-key, which is not stored: give it again")
    access = read_access(args)
    cert, key = (str(path.absolute()) for path in access.tls) if access.tls else (None, None)
    wait = args.wait if args.wait < math.inf else None
    return ListenSettings(access.listen, cert, key, access.insecure, wait, bool(access.join_key))


def _check_bots(plan: Plan) -> None:
    for entrant in plan.entrants:
        check_unchanged(entrant)
    if plan.engine != spellstack.__version__:
        warn(f"Spellstack {plan.engine} began this run, and its rules may differ from ours.")


def _rounds(plan: Plan, games: int) -> int:
    rounds = math.ceil(games / plan.sides)
    if games % plan.sides:
        unit, who = ("pairs", "pairing") if plan.seats == 2 else ("rotations", "bot")
        warn(f"Games come in {unit}, so each {who} plays {rounds * plan.sides}.")
    return rounds


def _sprt(args: argparse.Namespace, entrants: int) -> Sprt | None:
    if not (args.sprt or args.sprt_elo or args.sprt_error is not None):
        return None
    if entrants != 2 or args.entrants:
        raise SetupError("--sprt is for a match between two bots")
    sprt = Sprt(*args.sprt_elo or ())
    sprt = sprt if args.sprt_error is None else replace(sprt, error=args.sprt_error)
    if not -LARGEST_ELO <= sprt.elo0 < sprt.elo1 <= LARGEST_ELO:
        raise SetupError(f"--sprt-elo takes a lower and a higher Elo, within {LARGEST_ELO:g} of 0")
    if not 1e-9 <= sprt.error < 0.5:
        raise SetupError("--sprt-error must be from 1e-9 to under 0.5, such as 0.05")
    return sprt
