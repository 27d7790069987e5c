"""The tables of commands.md, read off the command line's parsers.

It uses none of argparse's formatting, which varies with Python's version and the terminal's width.
"""

import argparse
from collections import Counter
from typing import NamedTuple

from docs.reference.markdown import code, table
from surface.flags import PATHS, parser_of

SHARED_BY = 4  # A flag that so many commands describe alike is listed once.
DEFAULT_GROUPS = {"positional arguments", "options"}
HEADINGS = ["argument", "meaning"]


class Argument(NamedTuple):
    name: str
    usage: str
    meaning: str


def parts():
    parsers = {" ".join(path): parser_of(path) for path in PATHS}
    shared = _shared_flags(parsers.values())
    sections = [
        ", ".join(f"[`{name}`](#{name.replace(' ', '-')})" for name in parsers) + "\n",
        "## Shared flags\n",
        "Several commands take these flags. Each command's section says which of them it takes.\n",
        table(HEADINGS, [(flag.usage, flag.meaning) for flag in shared]),
    ]
    for name, parser in parsers.items():
        sections += _section(name, parser, shared)
    return {"commands": "\n".join(sections)}


def _shared_flags(parsers):
    """Of each flag, only the commonest description can be the shared one."""
    counts = Counter(
        _argument(action)
        for parser in parsers
        for action in _listed(parser._actions)
        if action.option_strings
    )
    commonest = {}
    for flag, count in counts.most_common():
        if count >= SHARED_BY:
            commonest.setdefault(flag.name, flag)
    return sorted(commonest.values())


def _section(name, parser, shared):
    actions = _listed(parser._actions)
    words = [_positional(action) for action in actions if not action.option_strings]
    usage = " ".join(["spellstack", name, *words])
    about = " ".join(filter(None, [parser.description, parser.epilog]))
    rows = []
    for group in parser._action_groups:
        own = [each for each in map(_argument, _listed(group._group_actions)) if each not in shared]
        if own and group.title not in DEFAULT_GROUPS:
            rows.append((f"**{group.title}**", ""))
        rows += [(each.usage, each.meaning) for each in own]
    taken = [each.name for each in map(_argument, actions) if each in shared]
    return [
        f"## {name}\n",
        f"`{usage}`: {about}\n",
        *([table(HEADINGS, rows)] if rows else []),
        *([f"[Shared flags](#shared-flags): {code(taken)}.\n"] if taken else []),
    ]


def _listed(actions):
    return [
        action for action in actions if action.dest != "help" and action.help != argparse.SUPPRESS
    ]


def _argument(action):
    meaning = action.help % vars(action)
    if not action.option_strings:
        return Argument(action.dest, code([_value(action)]), meaning)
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
