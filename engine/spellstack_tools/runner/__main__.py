"""The entry point of a Python bot's process, which a `PythonSupervisor` starts."""

import sys

import msgspec

from spellstack_tools.runner.worker import Orders, main

orders = msgspec.json.decode(sys.argv.pop(), type=Orders)
main(sys.argv[1], orders)
