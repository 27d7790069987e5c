"""Plays games on the full screen, one after another."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec.structs import replace

from spellstack import SetupError
from spellstack.replay.file import Replay, dumps
from spellstack_clients import sdk
from spellstack_clients.bots import best
from spellstack_clients.text.terminal import say, warn
from spellstack_clients.tui.screens.connection import ServerConnection
from spellstack_clients.tui.screens.play import ExitReason, PlayContext, PlayScreen
from spellstack_tools.play import saved_games, start_menu
from spellstack_tools.play.request import PlayRequest
from spellstack_tools.play.screens import show, step_through
from spellstack_tools.play.seat import RESUME, HumanSeat, take_seat
from spellstack_tools.runner.bot import find_bot, load_in_process
from spellstack_tools.runner.output import OutputBuffer

# Gets a game's replay, what went wrong and where to save it, and returns the exit status.
Conclude = Callable[[Replay | None, list[str], Path | None], int]


def play(request: PlayRequest, hints: str | None, pace: float, conclude: Conclude) -> int:
    hint_bot = find_bot(hints) if hints else None
    if hint_bot and not hint_bot.is_python:
        raise SetupError("--hints takes a built-in bot or a Python file, and not a command")
    for name in request.bots:
        find_bot(name)  # Before the person has picked anything.
    hint = load_in_process(hint_bot) if hint_bot else best.choose
    while choice := saved_games.latest() if request.resume else start_menu.pick(request):
        with _held_back_output() as output, take_seat(choice, output) as seat:
            reason, you, is_over = _show_table(seat, hint, pace, can_repeat=not request.save)
            if reason is ExitReason.PAUSED and not (seat.match and seat.match.is_over):
                break
            path = seat.replay_path(request)
            if is_over or reason is ExitReason.PAUSED or path:
                replay, problems = seat.finish()
            else:  # The person is out, and need not wait for the others.
                saved_games.delete(seat.folder)
                replay, problems = None, []
        if replay and not path and (last := saved_games.save_last_replay(dumps(replay))):
            say(f"Your last game is kept in {last}")
        status = conclude(replay, problems, path)
        if reason is ExitReason.REVIEW and replay:
            step_through(replay, pace, you, you)
        if reason is not ExitReason.AGAIN:
            return status
        request = replace(request, resume=False)
    if choice:
        say(seat.how_to_resume())
    return 0


@contextmanager
def _held_back_output() -> Iterator[int]:
    """What the bots print is shown once the screen has gone."""
    with closing(OutputBuffer()) as output:
        try:
            yield output.write_fd
        finally:
            if printed := output.take():
                warn(printed)


def _show_table(
    seat: HumanSeat, hint: sdk.Choose, pace: float, can_repeat: bool
) -> tuple[ExitReason, int | None, bool]:
    """How the person left the table, which seat was theirs, and whether the game had ended."""
    if not seat.folder:
        words = "This game cannot be kept, as no folder can be written."
    elif seat.match:
        words = f"The game will wait. Go on with: {RESUME}"
    else:
        words = f"Your clock runs on while you are away. Come back with: {RESUME}"
    names = {number: Path(bot.name).name for number, bot in seat.file.bots.items()}
    is_ours = bool(seat.match)
    context = PlayContext(
        hint, names, seat.invitation, is_ours, words, is_ours and can_repeat, seat.losses
    )
    with closing(
        ServerConnection(seat.server, seat.name, seat.join, seat.note_joined)
    ) as connection:
        table = PlayScreen(connection, context, pace)
        reason: ExitReason | None = show(table)
    if reason in (None, ExitReason.PAUSED):
        reason = ExitReason.DONE if table.is_over or table.is_out else ExitReason.PAUSED
    return reason, table.scene.you if table.scene else None, table.is_over
