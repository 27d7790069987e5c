"""The process of a built-in bot or a Python file: `BOT` plays the seat in its environment, and
`BOT DESCRIPTOR` plays game after game for an arena at the other end of that socket."""

import sys

from spellstack_clients.bots.loading import explain, load, repeatable
from spellstack_clients.sdk import play

bot, *descriptor = sys.argv[1:]
del sys.argv[2:]
if descriptor:
    from spellstack_clients.bots.resident import reside

    reside(bot, int(descriptor[0]))
try:
    play(repeatable(load(bot)))
except Exception as error:
    explain(bot, error)
    sys.exit(1)
