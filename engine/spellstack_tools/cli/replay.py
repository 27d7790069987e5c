"""`spellstack replay`: steps through a saved game, narrates it, or plays it again to check it."""

import argparse
from pathlib import Path

from msgspec.structs import replace

import spellstack
from spellstack.replay.file import Replay, dumps
from spellstack.replay.notes import notes_of
from spellstack.replay.verify import first_difference
from spellstack_clients.text.narration import narrate
from spellstack_clients.text.terminal import many, print_json, say
from spellstack_tools.arena.reports.games import read_replay
from spellstack_tools.cli.flags import common, screen
from spellstack_tools.files import file_kinds, outputs
from spellstack_tools.output.game_summary import introduce, say_result, summary
from spellstack_tools.output.notes import seen_by, with_notes


def add_replay_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds those that `read_replay` reads."""
    parser.add_argument("file", type=Path, metavar="FILE", help="a replay, or an arena's results")
    parser.add_argument("--number", type=common.positive, metavar="N", help="which arena game")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)
    add = parser.add_argument
    add("--save", type=Path, metavar="FILE", help="write it as a replay file")
    add("--verify", action="store_true", help="play it again, and name the first difference")
    screen.add_screen_arguments(parser, plain="narrate it line by line (the default in a pipe)")
    add("--seat", type=common.positive, metavar="N", help="see only what that seat could: 1 for p1")
    common.add_notes_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.seat and (args.verify or args.save):
        flag = "--verify" if args.verify else "--save"
        raise spellstack.SetupError(f"--seat cannot be given with {flag}, which takes every secret")
    outputs.check((args.save, file_kinds.REPLAY), inputs=[args.file])
    replay = read_replay(args.file, args.number)
    if args.seat and args.seat > replay.setup.players:
        raise spellstack.SetupError(f"--seat must be from 1 to {replay.setup.players}")
    if args.save:
        outputs.save(args.save, file_kinds.REPLAY, dumps(replay))
    if args.verify:
        return _verify(replay, args)
    seat = args.seat and args.seat - 1
    if args.no_notes:
        replay = replace(replay, choices=tuple(replace(each, note=None) for each in replay.choices))
    if screen.fills_screen(args) and not args.save:
        from spellstack_tools.play import screens  # Textual is slow to load.

        if screens.step_through(replay, args.pace, seat):
            return 0
    entries = replay.events if args.json else with_notes(replay.events, replay.choices)
    events = (entry.event for entry in entries) if seat is None else seen_by(entries, seat)
    if args.json:
        notes = [noted for noted in notes_of(replay) if seat in (None, noted.seat)]
        print_json(summary(replay) | {"events": [*events], "notes": notes})
    elif args.save:
        say(f"The replay is in {args.save}")
    else:
        introduce(replay.setup, replay.players, replay.seed)
        narrate(events)
        say_result(replay)
    return 0


def _verify(replay: Replay, args: argparse.Namespace) -> int:
    difference = first_difference(replay)
    if args.json:
        print_json(summary(replay) | {"verified": difference is None, "difference": difference})
    elif difference is None:
        say(
            f"{args.file} plays the same: {many(len(replay.choices), 'choice')}, "
            f"{many(len(replay.events), 'event')}, digest {replay.digest}."
        )
    else:
        say(f"{args.file} first differs at {difference.where}:")
        say(f"  recorded: {difference.recorded}")
        say(f"  now:      {difference.now}")
        if replay.engine != spellstack.__version__:
            say(f"Spellstack {replay.engine} recorded it, and this is {spellstack.__version__}.")
    return int(difference is not None)
