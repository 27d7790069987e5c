"""Exported names, their members and their signatures. It reads the sources, since compiled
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
    for package in ("spellstack_wire", "spellstack", "spellstack_clients"):
        loader.load(package)
    found = {}
    for name in MODULES:
        module = loader.modules_collection[name]
        for export in map(str, module.exports):
            thing = module[export].final_target if module[export].is_alias else module[export]
            members = KIT_MEMBERS.get(export, "").split() if name == KIT else _public(thing)
            found[f"{name}.{export}"] = [] if export in HANDED_OUT else _signature(thing)
            found |= _members(f"{name}.{export}", thing, members)
    for way, (path, members) in KIT_REACHES.items():
        thing = loader.modules_collection[f"spellstack.{path}"]
        found |= _members(f"{KIT}.{way}", thing, members.split())
    return found


def signatures_in(code):
    module = griffe.visit("example", Path("example.py"), code)
    return {name: _signature(thing) for name, thing in module.members.items()}


def _public(thing):
    return [name for name in thing.all_members if thing.is_class and not name.startswith("_")]


def _members(owner, thing, names):
    return {f"{owner}.{name}": _signature(thing.all_members[name]) for name in names}


def _signature(thing):
    """Such as ["(a, b=1, *, c=...)"], or nothing for what cannot be called."""
    if not (thing.is_class or thing.is_function):
        return []
    kinds, words = griffe.ParameterKind, []
    for argument in _arguments(thing):
        if argument.kind is kinds.keyword_only and not any(word[0] == "*" for word in words):
            words.append("*")
        stars = {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(argument.kind)
        words.append(stars + argument.name if stars else _with_default(argument))
    return [f"({', '.join(words)})"]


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


def _with_default(argument):
    """Only a literal default is shown, since the name of a constant or a factory is private."""
    if argument.required:
        return argument.name
    return f"{argument.name}={argument.default if isinstance(argument.default, str) else '...'}"
