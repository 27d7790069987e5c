"""The tables of commands.md, read off the command line's parsers.

It uses none of argparse's formatting, which varies with Python's version and the terminal's width.
"""

import argparse
from typing import NamedTuple

from docs.reference.markdown import code, table
from surface.flags import PATHS, parser_of

DEFAULT_GROUPS = {"positional arguments", "options"}


class Argument(NamedTuple):
    name: str
    usage: str
    meaning: str


def parts():
    parsers = {" ".join(path): parser_of(path) for path in PATHS}
    sections, first_use = [", ".join(map(_link, parsers)) + "\n"], {}
    for name, parser in parsers.items():
        sections += _section(name, parser, first_use)
    return {"commands": "\n".join(sections)}


def _link(command):
    return f"[`{command}`](#{command.replace(' ', '-')})"


def _section(name, parser, first_use):
    """An argument that several commands describe alike is described at the first of them."""
    words = [_positional(each) for each in _listed(parser._actions) if not each.option_strings]
    usage = " ".join(["spellstack", name, *words])
    about = " ".join(filter(None, [parser.description, parser.epilog]))
    rows, repeated = [], {}
    for group in parser._action_groups:
        own = []
        for argument in map(_argument, _listed(group._group_actions)):
            if first_use.setdefault(argument, name) == name:
                own.append((argument.usage, argument.meaning))
            else:
                repeated.setdefault(first_use[argument], []).append(argument.name)
        if own and group.title not in DEFAULT_GROUPS:
            rows.append((f"**{group.title}**", ""))
        rows += own
    others = [f"As for {_link(command)}: {code(names)}." for command, names in repeated.items()]
    return [
        f"## {name}\n",
        f"`{usage}`: {about}\n",
        *([table(["argument", "meaning"], rows)] if rows else []),
        *(["\n".join(others) + "\n"] if others else []),
    ]


def _listed(actions):
    return [
        action for action in actions if action.dest != "help" and action.help != argparse.SUPPRESS
    ]


def _argument(action):
    meaning = action.help % vars(action)
    if not action.option_strings:
        return Argument(_value(action), code([_value(action)]), meaning)
    *others, name = sorted(action.option_strings, key=len)
    return Argument(name, code([*others, f"{name} {_value(action)}".strip()]), meaning)


def _value(action):
    if action.nargs == 0:
        return ""
    if isinstance(action.metavar, tuple):
        return " ".join(action.metavar)
    return action.metavar or "|".join(action.choices or [action.dest.upper()])


def _positional(action):
    return {"?": "[{}]", "*": "[{}...]", "+": "{}..."}.get(action.nargs, "{}").format(
        _value(action)
    )
