"""Commands, and the arguments of each."""

import argparse

from spellstack_tools.cli.main import COMMANDS, TOOLS, parser_for

PATHS = [
    [command, *tool]
    for command in COMMANDS
    for tool in ([[tool] for tool in TOOLS[command]] if command in TOOLS else [[]])
]


def surface():
    return {" ".join(["spellstack", *path]): _arguments(path) for path in [[], *PATHS]}


def parser_of(path):
    parser = parser_for(path)
    for word in path:
        (group,) = [a for a in parser._actions if isinstance(a, argparse._SubParsersAction)]
        parser = group.choices[word]
    return parser


def _arguments(path):
    parser = parser_of(path)
    positional = [action for action in parser._actions if not action.option_strings]
    needed = [action for action in positional if action.nargs not in ("?", "*")]
    required = [a.option_strings[0] for a in parser._actions if a.option_strings and a.required]
    shortest = ["spellstack", *path, *["WORD"] * len(needed), *required]
    found = [f"needs no more than: {' '.join(shortest)}"]
    if any(action.nargs in ("*", "+") for action in positional):
        found.append("takes any number of words")
    elif path:
        found += [f"takes word {number + 1}" for number in range(len(positional))]
    for action in parser._actions:
        values = [""] if action.nargs == 0 else [f" {each}" for each in action.choices or ["X"]]
        found += [f"{flag}{value}" for flag in action.option_strings for value in values]
    return found
