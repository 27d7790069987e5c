"""The entry point of a Python bot's process, which `supervisor.py` starts."""

import sys

from spellstack_tools.runner.worker import main

bot, channel, stacks = sys.argv[1:]
del sys.argv[2:]
main(bot, int(channel), int(stacks))
