"""Plays a game at the numbered prompt."""

import sys
from pathlib import Path

from spellstack.replay.file import Replay
from spellstack_clients.prompt.session import NumberedPrompt
from spellstack_clients.sdk import Client, ClientError
from spellstack_clients.sdk.live import LiveClient
from spellstack_clients.text.terminal import say, warn
from spellstack_tools.output.game_summary import introduce
from spellstack_tools.play import saved_games
from spellstack_tools.play.request import PlayRequest
from spellstack_tools.play.seat import take_seat


def play(request: PlayRequest) -> tuple[Replay | None, list[str], Path | None]:
    """Returns the replay, what went wrong, and where the replay is to be saved."""
    with take_seat(saved_games.latest() if request.resume else request) as seat:
        if seat.match:
            names = [
                name if n in seat.file.bots else "you" for n, name in enumerate(seat.match.names)
            ]
            introduce(seat.match.table.game.setup, names, seed=None)
        elif request.server and not request.table:
            say(seat.invitation(seat.code))
            sys.stdout.flush()
        # Only a live seat hears that it is out while others play on.
        is_duel = seat.match and len(seat.match.names) == 2
        with (Client if is_duel else LiveClient)(seat.server, name=seat.name) as client:
            seat.join(client)
            session = NumberedPrompt(client, seat.note_joined)
            try:
                seat.code = session.play().code
            except (KeyboardInterrupt, ClientError):
                if session.is_out:
                    saved_games.delete(seat.folder)
                else:
                    warn(f"\n{seat.how_to_resume()}")
                raise
        replay, problems = seat.finish()
    if replay:
        say(f"The seed was {replay.seed}.")
    return replay, problems, seat.replay_path(request)
