"""The process of a built-in bot or a Python file. `worker_handle.py` starts it."""

import sys

from spellstack_tools.runner.worker import reside

bot, line, stacks = sys.argv[1:]
del sys.argv[2:]
reside(bot, int(line), int(stacks))
