"""The tables of names.md, read off each game's definition."""

import ast
import sys
from functools import cache
from pathlib import Path

import spellstack
from docs.reference.markdown import code, table
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import EventKind
from spellstack.kernel.objects import Obj
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.state import world_of
from spellstack_tools.authoring.reference.examples import first_valid_example
from spellstack_tools.authoring.reference.tables import TABLES

ENGINE = Path(__file__).parents[3] / "engine"
# These show only at times, so no definition lists them. A test finds any that are missing.
CHOSEN = ["mode", "mode.N", "x", "chosen_type.NAME", "paid.NAME", "spent.NAME", "named.ID"]
CARRIED = ["set.STAT", "add.STAT", "multiply.STAT"]
ALTERED = ["created", "type.NAME", "subtype.NAME", "lost.NAME", "lost.abilities"]
OWN_CHOSEN = {"magemaster": ["level", "scroll"]}
PASSING_VALUES = {"realm": ["quarry"]}
NEVER_TOLD = {"state", "target", "win"}  # Only cards hear of these events.


def parts():
    games = [find_game(name) for name in BUILT_IN]
    shared = _events_in(["spellstack.kernel", "spellstack.effects"])
    shared |= set.intersection(*map(_events, games))
    shared -= NEVER_TOLD
    tables = {game.name: table(["what", "names"], _rows(game, shared)) for game in games}
    return {**tables, "events": f"{code(sorted(shared))}\n", "options": _options(games)}


def _rows(game, shared_events):
    rules = game.rules
    state = spellstack.load(game.name).new(0)
    cards = [entry.card for entry in game.catalogue.cards.values()]
    # An object of each card that can be in play, for the rules to say what a view shows of it.
    in_play = [Obj(0, card, 0, 0, 0) for card in cards if card.permanent]
    shown = {name for obj in in_play for name in rules.shown_values(world_of(state), obj)}
    zones = [zone for zone in rules.zones if zone is not rules.stack_zone]
    questions, offered = _questions([rules, *cards, *_example_cards(game)]), {}
    for kind, verbs in sorted(questions.items()):
        for verb in verbs:
            offered.setdefault(verb, []).append(kind)
    lists = {
        "verbs at `priority`": ["pass", *game.traits.priority_verbs],
        "other kinds of prompt": sorted(questions),
        **{f"prompts that may offer `{verb}`": kinds for verb, kinds in sorted(offered.items())},
        "steps": [step.name for step in rules.steps],
        "each seat's zones": [zone.name for zone in zones if not zone.shared],
        "shared zones": [zone.name for zone in zones if zone.shared],
        "a player's values": [
            *state.view(None).players[0].values,
            "counters.NAME",
            *PASSING_VALUES.get(game.name, []),
        ],
        "printed values": _printed_values(cards),
        "values in play": [
            *sorted(shown),
            "counters.NAME",
            *CHOSEN,
            *CARRIED,
            *OWN_CHOSEN.get(game.name, []),
        ],
        "tags": [*rules.flags, *(stat.name for stat in rules.stats if stat.keyword), *ALTERED],
        "its own events": sorted(_events(game) - shared_events - NEVER_TOLD),
    }
    return [(label, code(names)) for label, names in lists.items() if names]


def _printed_values(cards):
    """Where a name ends in the id of a card, as `sold_at.armoury` does, ID stands for that."""
    ids = {card.id for card in cards}
    names = {name.partition(".") for card in cards for name in card.info.values}
    of_cards = {group for group, dot, _ in names if dot}
    of_cards -= {group for group, _, member in names if member not in ids}
    return sorted(
        {f"{group}{dot}{'ID' if group in of_cards else member}" for group, dot, member in names}
    )


# Questions


def _example_cards(game):
    """One for each word of the card language, since the built-in cards do not use them all."""
    for each in TABLES.values():
        for row in each.rows(game):
            if example := first_valid_example(game, each.place, row.examples):
                yield example.compiled


def _questions(owners):
    """Each kind of prompt in some owners' programs, with its options' verbs but its own name."""
    found = {}
    for op in (op for owner in owners for each in owner.programs.values() for op in each.ops):
        # A cost that asks nothing is a choice too, but never explains an option.
        if isinstance(op, Choice) and (explain := _explain_method(type(op))):
            found.setdefault(op.verb, set()).update(_verbs_in(explain) - {op.verb})
    return found


@cache
def _explain_method(choice_class):
    """The syntax trees of a choice's `explain`, and of those that it overrides. They come from the
    checkout, since a compiled class has no source."""
    methods = []
    for each in choice_class.__mro__[: choice_class.__mro__.index(Choice)]:
        source = (ENGINE / f"{each.__module__.replace('.', '/')}.py").read_text("utf-8")
        (tree,) = _named(ast.parse(source), each.__name__)
        methods += _named(tree, "explain")
    return methods


def _named(tree, name):
    return [node for node in tree.body if getattr(node, "name", "") == name]


def _verbs_in(methods):
    """The verbs that are written out in them, as in `Option("done", ...)`."""
    return {
        node.args[0].value
        for method in methods
        for node in ast.walk(method)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Option"
        if isinstance(node.args[0], ast.Constant)
    }


# Events


def _events(game):
    """The rules list only the kinds that a saved state can name. The rest are constants in the
    packages that the rules' classes come from."""
    packages = [each.__module__.rpartition(".")[0] for each in type(game.rules).__mro__[:-1]]
    return _events_in(packages) | {kind.name for kind in game.rules.events.values()}


def _events_in(packages):
    prefixes = tuple(f"{package}." for package in packages)
    modules = [module for name, module in sys.modules.items() if name.startswith(prefixes)]
    constants = [value for module in modules for value in vars(module).values()]
    return {kind.name for kind in constants if isinstance(kind, EventKind)}


# Options


def _options(games):
    owners = {}
    for game in games:
        for setting in game.rules.settings:
            row = (setting.name, str(setting.default).lower(), setting.about)
            owners.setdefault(row, []).append(game.name)
    rows = [
        (code([name]), "all" if len(names) == len(games) else ", ".join(names), default, about)
        for (name, default, about), names in sorted(owners.items(), key=lambda row: row[0][0])
    ]
    return table(["option", "game", "default", "meaning"], rows)
