"""Exported names, their members, and each way to call them. It reads the sources, since compiled
functions do not tell their signatures."""

from pathlib import Path

import griffe

ROOT = Path(__file__).parents[2]
SOURCES = [ROOT / "engine", ROOT / "clients"]
KIT = "spellstack.gamekit"
MODULES = ["spellstack", KIT, "spellstack_clients.sdk", "spellstack_clients.learning"]

# Users get these, and never make them.
HANDED_OUT = {
    *("Game", "State", "Record", "World", "Frame", "Obj", "Card", "Node", "Layout"),
    *("Question", "Result", "Sight", "GameInfo", "GameOffer", "NewTable", "TableInfo"),
}
UNSTABLE_ARGUMENTS = {"traits", "locals_"}
# The kit exports some of the kernel's own classes, so of its classes only these members are
# public. One that it does not export is given with the way to it.
KIT_MEMBERS = {
    "SimpleRules": "deck hand discard life set_up is_main_phase why_not_now judge board "
    "current_board",
    "Effect": "run",
    "CardJudge": "worth appeal",
    "Zone": "pile",
    "World": "value set_value add_value cards stack play edit active turn seats_from is_out "
    "suspect layout chance config",
    "Frame": "controller source",
    "Obj": "ref card owner controller place",
    "Card": "id name info permanent",
    "Node": "__getitem__ get has flag number word where fail amount players objects",
}
KIT_REACHES = {
    "World.chance": ("kernel.chance.Chance", "roll"),
    "World.config": ("kernel.config.Config", "players options decks components"),
    "Node.amount()": ("effects.syntax.parts.Amount", "value of text"),
    "Node.players()": ("effects.syntax.parts.Things", "seats text"),
    "Node.objects()": ("effects.syntax.parts.Things", "objects text"),
    "AMOUNT": ("effects.syntax.shapes.Field", "needed optional"),
    "check_conformance()": ("testing.conformance.suite.Report", "failures"),
}


def surface():
    loader = griffe.GriffeLoader(search_paths=SOURCES, allow_inspection=False)
    packages = {name: loader.load(name) for name in ("spellstack", "spellstack_clients")}
    found = {}
    for name in MODULES:
        module = loader.modules_collection[name]
        for export in map(str, module.exports):
            thing = module[export].final_target if module[export].is_alias else module[export]
            members = KIT_MEMBERS.get(export, "").split() if name == KIT else _public(thing)
            found[f"{name}.{export}"] = [] if export in HANDED_OUT else _calls(thing)
            found |= _members(f"{name}.{export}", thing, members)
    for way, (path, members) in KIT_REACHES.items():
        found |= _members(f"{KIT}.{way}", packages["spellstack"][path], members.split())
    return found


def calls_of_source(code):
    module = griffe.visit("example", Path("example.py"), code)
    return {name: _calls(thing) for name, thing in module.members.items()}


def _public(thing):
    return [name for name in thing.all_members if thing.is_class and not name.startswith("_")]


def _members(owner, thing, names):
    return {f"{owner}.{name}": _calls(thing.all_members[name]) for name in names}


def _calls(thing):
    """The shortest call, and one more for each optional argument. A new optional argument thus
    adds a call and changes none, unless it comes before an old one."""
    if not (thing.is_class or thing.is_function):
        return []
    required, optional, named, calls = [], [], [], []
    for argument in _arguments(thing):
        if argument.kind.name.startswith("var_"):
            calls.append(f"(..., {argument.kind.name})")
        elif argument.kind is griffe.ParameterKind.keyword_only:
            named.append(argument)
        else:
            (required if argument.required else optional).append(argument)
    start = [argument.name for argument in required]
    end = [f"{argument.name}=..." for argument in named if argument.required]
    ways = [[*start, *end]]
    for count, argument in enumerate(optional):
        ways.append([*start, *(each.name for each in optional[:count]), _default(argument), *end])
    ways += [["...", "*", _default(argument)] for argument in named if not argument.required]
    return calls + [f"({', '.join(way)})" for way in ways]


def _arguments(thing):
    if thing.is_class and "__init__" not in thing.all_members:  # A struct, or a named tuple.
        either = griffe.ParameterKind.positional_or_keyword
        return [
            griffe.Parameter(name, kind=either, default=field.value)
            for name, field in thing.members.items()
            if field.is_attribute and "property" not in field.labels
        ]
    skipped = {"self", "cls", *UNSTABLE_ARGUMENTS}
    return [argument for argument in thing.parameters if argument.name not in skipped]


def _default(argument):
    """The name of a constant or a factory is no promise."""
    is_literal = isinstance(argument.default, str)
    return f"{argument.name}={argument.default if is_literal else '...'}"
