"""Gets a person a seat: on a private server with our own bots, or on somebody else's server."""

import getpass
import math
import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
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
from spellstack_clients.sdk.connection import SYSTEM_ROOTS, UnknownToken
from spellstack_clients.text.terminal import STDERR, warn
from spellstack_tools.game_request import GameRequest, option_number, pick_seed
from spellstack_tools.play import saved_games
from spellstack_tools.play.request import PlayRequest, server_for_person
from spellstack_tools.play.saved_games import SavedBot, SavedGame, SeatFile
from spellstack_tools.runner.background_match import BackgroundMatch
from spellstack_tools.runner.bot import find_bot, find_bots
from spellstack_tools.runner.match_runner import MatchRunner

RESUME = "spellstack play --resume"


@dataclass
class HumanSeat:
    server: sdk.Server
    file: SeatFile  # Its token is empty until the seat is ours.
    folder: Path | None  # Where the game is saved, if it is.
    match: BackgroundMatch | None = None  # If the server is our own.
    losses: tuple[str, ...] = ()  # What the repair of a damaged journal could not save.
    code: str = ""  # The table's.
    name: str = ""  # The person's, for others to see.

    def join(self, client: sdk.Client) -> int:
        return client.join(self.file.token) if self.file.token else client.join_table(self.code)

    def invitation(self, code: str) -> str:
        """The key stays off the screen: it may be the host's."""
        words = ["spellstack", "play", "--server", self.server.address, "--table", code]
        if self.server.key:
            words += ["--join-key", "KEY"]
        if self.server.tls:
            words += ["--tls", SYSTEM_ROOTS if self.server.tls == SYSTEM_ROOTS else "FILE"]
        return f"To join: {shlex.join(words)}"

    def replay_path(self, request: PlayRequest) -> Path | None:
        """A resumed game goes where it was first meant to."""
        return request.save or (Path(self.file.save) if self.file.save else None)

    def note_joined(self, token: str, code: str) -> None:
        self.file, self.code = replace(self.file, token=token), code
        if self.folder and not saved_games.write(self.folder, self.file):
            self.folder = None

    def how_to_resume(self) -> str:
        is_saved = saved_games.is_saved(self.folder)
        return f"To go on with this game: {RESUME}" if is_saved else "The game was not kept."

    def finish(self) -> tuple[Replay | None, list[str]]:
        """Once the game is over: its replay, if that can be had, and what went wrong."""
        saved_games.delete(self.folder)
        if self.match:
            return self.match.finish()
        try:
            with sdk.Lobby(self.server) as lobby:
                return msgspec.json.decode(lobby.replay(self.code), type=Replay), []
        except (sdk.ClientError, msgspec.DecodeError) as error:
            return None, [f"The replay cannot be had: {error}"]


@contextmanager
def take_seat(choice: PlayRequest | SavedGame, output: int = STDERR) -> Iterator[HumanSeat]:
    """In a new game, or in a saved one. Our bots print to the descriptor `output`."""
    with ExitStack() as cleanup:
        if isinstance(choice, SavedGame):
            seat = _resume(choice, output, cleanup)
        elif server := choice.remote_server:
            seat = _on_server(server, choice, cleanup)
        else:
            seat = _against_bots(choice, output, cleanup)
        try:
            yield seat
        except UnknownToken:
            if not (isinstance(choice, SavedGame) and seat.file.address):
                raise
            saved_games.delete(choice.folder)
            raise SetupError(f"{seat.file.address} no longer has that game") from None


def _against_bots(request: PlayRequest, output: int, cleanup: ExitStack) -> HumanSeat:
    game, ours = request.load_game(), (request.seat or 1) - 1
    request.check_seat(game.players)
    bots = find_bots(request.bots, game.players - 1)
    folder = cleanup.enter_context(saved_games.new_folder())
    runner = cleanup.enter_context(MatchRunner(folder=folder, output=output))
    table = runner.open_table(game, pick_seed(request.seed), request.timeout)
    tokens = dict(enumerate(runner.reserve(table)))
    token = tokens.pop(ours)
    seated = {seat: (bot, tokens[seat]) for seat, bot in zip(tokens, bots, strict=True)}
    file = SeatFile(
        game=game.name,
        about=f"{game.setup.decks[ours].name} against {', '.join(bot.name for bot in bots)}",
        token=token,
        bots={
            n: SavedBot(bot.name, str(bot.folder.absolute()), t) for n, (bot, t) in seated.items()
        },
        save=_absolute(request.save),
        timeout=request.timeout if request.timeout < math.inf else None,
    )
    match = cleanup.enter_context(BackgroundMatch(runner, table, seated))
    return HumanSeat(runner.connection, file, folder, match)


def _on_server(server: sdk.Server, request: PlayRequest, cleanup: ExitStack) -> HumanSeat:
    """At the table that the request names, or at a new one."""
    code = request.table or create_table(server, request, bool(request.listed))
    file = SeatFile(
        game="",
        about=f"table {code} at {server.address}",
        token="",
        address=server.address,
        key=server.key,
        tls=server.tls if server.tls == SYSTEM_ROOTS else _absolute(server.tls),
        save=_absolute(request.save),
    )
    folder = cleanup.enter_context(saved_games.new_folder())
    return HumanSeat(server, file, folder, code=code, name=request.name or _user_name())


def _resume(game: SavedGame, output: int, cleanup: ExitStack) -> HumanSeat:
    folder, file = game.folder, game.file
    if file.address:
        return HumanSeat(server_for_person(file.address, file.key, file.tls), file, folder)
    bots = {n: (find_bot(bot.name, Path(bot.folder)), bot.token) for n, bot in file.bots.items()}
    try:
        runner = cleanup.enter_context(MatchRunner(folder=folder, output=output))
    except FolderInUse:
        raise SetupError("that game is open in another window") from None
    for loss in (losses := tuple(runner.manager.journal.losses)):
        warn(loss)
    runner.call(runner.manager.recover)
    if not (found := runner.call(lambda: runner.manager.seat(file.token))):
        saved_games.set_aside(folder)
        raise SetupError(f"that game is over, or no longer fits the rules. It is in {folder}")
    match = cleanup.enter_context(BackgroundMatch(runner, found[0], bots))
    return HumanSeat(runner.connection, file, folder, match, losses)


def create_table(server: sdk.Server, game: GameRequest, listed: bool) -> str:
    """Uploads the game's card files. Returns the table's code."""
    try:
        options = {name: option_number(value) for name, value in game.option}
    except ValueError as error:
        raise SetupError(f"--option: {error}") from None
    files: dict[str, str] = {}
    for number, path in enumerate(find_files(game.cards), 1):
        name = path.name[-NAME_LENGTH + 8 :]  # Two folders may each have a file of that name.
        files[f"{name} ({number})" if name in files else name] = JsonFile.read(path).text
    decks = [*game.deck] * (game.players or 2) if len(game.deck) == 1 else game.deck
    rules = sdk.Rules(game.game_name, players=game.players or 0, options=options, for_people=True)
    with sdk.Lobby(server) as lobby:
        table = lobby.create_table(rules, decks=decks, files=files, unlisted=not listed)
    warn(*table.notices)
    return table.code


def _user_name() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()[:NAME_LENGTH]
    return ""


def _absolute(path: Path | str | None) -> str:
    return str(Path(path).absolute()) if path else ""
