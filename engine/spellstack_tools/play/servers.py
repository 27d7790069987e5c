"""Where a person's game is played: on a private server of ours, or on somebody's."""

import argparse
import getpass
import math
import shlex
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from spellstack import SetupError
from spellstack.cardfile.files import find_files
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.replay.file import Replay
from spellstack.server.database import FolderInUse
from spellstack.server.limits import NAME_LENGTH
from spellstack_clients import sdk
from spellstack_clients.sdk.connection import SYSTEM_ROOTS
from spellstack_clients.text.terminal import STDERR, warn
from spellstack_tools.cli import match
from spellstack_tools.cli.flags import common, connect
from spellstack_tools.play import unfinished
from spellstack_tools.play.unfinished import Seat, SeatedBot, Unfinished
from spellstack_tools.runner.host import Host
from spellstack_tools.runner.processes import Bot, find_bot

UNKNOWN_TOKEN = "no seat has that token"  # A wrong key has the same status.
RESUME = "spellstack play --resume"


@dataclass
class Venue:
    server: sdk.Server
    seat: Seat  # Its token is empty until the seat is ours.
    code: str = ""  # The table's.
    name: str = ""  # The person's, for others to see.
    folder: Path | None = None  # Where the game is kept, if it is.
    host: Host | None = None
    names: dict[int, str] = field(default_factory=dict)  # Of our own bots.

    def enter(self, client: sdk.Client) -> int:
        return client.join(self.seat.token) if self.seat.token else client.join_table(self.code)

    def invite(self, code: str) -> str:
        """The key stays off the screen: it may be the host's."""
        server = self.server
        words = ["spellstack", "play", "--server", server.address, "--table", code]
        words += ["--join-key", "KEY"] if server.key else []
        words += (
            ["--tls", SYSTEM_ROOTS if server.tls == SYSTEM_ROOTS else "FILE"] if server.tls else []
        )
        return f"To join: {shlex.join(words)}"

    def with_save(self, args: argparse.Namespace) -> argparse.Namespace:
        """A resumed game goes where it was first meant to."""
        save = args.save or (Path(self.seat.save) if self.seat.save else None)
        return argparse.Namespace(**vars(args) | {"save": save})

    def note_seat(self, token: str, code: str) -> None:
        self.seat, self.code = replace(self.seat, token=token), code
        if self.folder and not unfinished.keep(self.folder, self.seat):
            self.folder = None

    def how_to_go_on(self) -> str:
        is_kept = self.folder and (self.folder / unfinished.FILE).exists()
        return f"To go on with this game: {RESUME}" if is_kept else "The game was not kept."

    def finish(self) -> tuple[Replay | None, list[str]]:
        """Once the game is over: its replay, if that can be had, and what went wrong."""
        unfinished.forget(self.folder)
        if self.host:
            return self.host.finish()
        try:
            with sdk.Lobby(self.server) as lobby:
                return msgspec.json.decode(lobby.replay(self.code), type=Replay), []
        except (sdk.ClientError, msgspec.DecodeError) as error:
            return None, [f"The replay cannot be had: {error}"]


def check_seat(number: int, players: int) -> None:
    if not 1 <= number <= players:
        raise SetupError(f"--seat must be from 1 to {players}, not {number}")


def new(args: argparse.Namespace, output: int = STDERR) -> AbstractContextManager[Venue]:
    """`output` gets all that our bots print."""
    return _away(args) if args.server else _at_home(args, output)


@contextmanager
def _at_home(args: argparse.Namespace, output: int) -> Iterator[Venue]:
    """A game against bots."""
    game, number = common.load_game(args), 1 if args.seat is None else args.seat
    check_seat(number, game.players)
    names = match.bot_names(args.bots, game.players - 1)
    players: list[Bot | None] = [*map(find_bot, names)]
    players.insert(number - 1, None)
    with _new_folder() as folder:
        host = Host.new(game, common.pick_seed(args), players, args.timeout, folder)
        seat = Seat(
            game=game.name,
            about=f"{game.setup.decks[number - 1].name} against {', '.join(names)}",
            token=host.token(number - 1),
            bots={
                index: SeatedBot(bot.name, str(bot.folder.absolute()), host.token(index))
                for index, bot in enumerate(players)
                if bot
            },
            save=_save(args),
            timeout=args.timeout if args.timeout < math.inf else None,
        )
        with _hosting(host, seat, folder, output) as venue:
            yield venue


@contextmanager
def _away(args: argparse.Namespace) -> Iterator[Venue]:
    """A seat at the table that --table names, or at a new one."""
    server = connect.server_for_person(args.server, args.join_key, args.tls)
    code = args.table or _open_table(server, args)
    tls = server.tls if server.tls in ("", SYSTEM_ROOTS) else str(Path(server.tls).absolute())
    about = f"table {code} at {server.address}"
    seat = Seat(
        game="",
        about=about,
        token="",
        address=server.address,
        key=server.key,
        tls=tls,
        save=_save(args),
    )
    with _new_folder() as folder:
        yield Venue(server, seat, code, _name(args), folder)


@contextmanager
def resumed(game: Unfinished, output: int = STDERR) -> Iterator[Venue]:
    seat = game.seat
    if seat.address:
        server = connect.server_for_person(seat.address, seat.key, seat.tls)
        try:
            yield Venue(server, seat, folder=game.folder)
        except sdk.ClientError as error:
            if str(error).endswith(UNKNOWN_TOKEN):
                unfinished.forget(game.folder)
                raise SetupError(f"{seat.address} no longer has that game") from None
            raise
        return
    bots = {n: (find_bot(bot.name, Path(bot.folder)), bot.token) for n, bot in seat.bots.items()}
    try:
        host = Host.resumed(game.folder, seat.token, bots)
    except FolderInUse:
        raise SetupError("that game is open in another window") from None
    if not host:
        unfinished.set_aside(game.folder)
        raise SetupError(f"that game is over, or no longer fits the rules. It is in {game.folder}")
    with _hosting(host, seat, game.folder, output) as venue:
        yield venue


@contextmanager
def _hosting(host: Host, seat: Seat, folder: Path | None, output: int) -> Iterator[Venue]:
    names = {number: Path(bot.name).name for number, bot in seat.bots.items()}
    with host.running(output) as address:
        yield Venue(sdk.Server(address), seat, folder=folder, host=host, names=names)


@contextmanager
def _new_folder() -> Iterator[Path | None]:
    """It goes again if no seat was ever noted in it."""
    folder = unfinished.new_folder()
    try:
        yield folder
    finally:
        if folder and not (folder / unfinished.FILE).exists():
            unfinished.forget(folder)


def _open_table(server: sdk.Server, args: argparse.Namespace) -> str:
    try:
        options = {name: connect.option_number(value) for name, value in args.option}
    except ValueError as error:
        raise SetupError(f"--option: {error}") from None
    files: dict[str, str] = {}
    for number, path in enumerate(find_files(args.cards), 1):
        name = path.name[-NAME_LENGTH + 8 :]  # Two folders may each have a file of that name.
        files[f"{name} ({number})" if name in files else name] = JsonFile.read(path).text
    decks = args.deck * (args.players or 2) if len(args.deck) == 1 else args.deck
    rules = sdk.Rules(args.game, players=args.players or 0, options=options, for_people=True)
    with sdk.Lobby(server) as lobby:
        table = lobby.create_table(rules, decks=decks, files=files, unlisted=not args.listed)
    for notice in table.notices:
        warn(notice)
    return table.code


def _name(args: argparse.Namespace) -> str:
    with suppress(OSError, KeyError):
        return str(args.name or getpass.getuser()[:NAME_LENGTH])
    return ""


def _save(args: argparse.Namespace) -> str:
    return str(args.save.absolute()) if args.save else ""
