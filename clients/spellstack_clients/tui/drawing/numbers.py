"""A card's or a player's values in words. It goes by their names alone, so it serves any game."""

from collections.abc import Mapping

from rich.text import Text

COLOURS = {
    "health": "red",
    "life": "red",
    "gold": "yellow",
    "silver": "bold",
    "iron": "blue",
    "copper": "red",
    "platinum": "cyan",
    "mana": "blue",
    "power": "magenta",
    "xp": "magenta",
}


def spoken(name: str) -> str:
    return name.replace("_", " ")


def group(values: Mapping[str, int], prefix: str) -> dict[str, int]:
    """Those that are not 0, with "any" last."""
    start = f"{prefix}."
    found = [(n.removeprefix(start), v) for n, v in values.items() if v and n.startswith(start)]
    return dict(sorted(found, key=lambda pair: pair[0] == "any"))


def groups(values: Mapping[str, int]) -> dict[str, dict[str, int]]:
    prefixes = dict.fromkeys(name.partition(".")[0] for name in values if "." in name)
    return {prefix: members for prefix in prefixes if (members := group(values, prefix))}


def singles(values: Mapping[str, int]) -> dict[str, int]:
    return {name: value for name, value in values.items() if "." not in name}


def amounts(members: Mapping[str, int], joiner: str = " + ") -> Text:
    """Such as "2 iron + 1 any"."""
    parts = (Text(f"{n} {spoken(name)}", COLOURS.get(name, "")) for name, n in members.items())
    return Text(joiner).join(parts)


def initials(members: Mapping[str, int]) -> Text:
    """Such as "2i+1"."""
    return Text("+").join(
        Text(f"{n}{'' if name == 'any' else name[:1]}", COLOURS.get(name, ""))
        for name, n in members.items()
    )


def labelled(values: Mapping[str, int], joiner: str = "  ") -> Text:
    """Such as "life 40  mana 3"."""
    return Text(joiner).join(
        Text.assemble(f"{spoken(name)} ", (str(n), f"bold {COLOURS.get(name, '')}"))
        for name, n in values.items()
    )


def everything(values: Mapping[str, int]) -> list[Text]:
    lines = [labelled(plain)] if (plain := singles(values)) else []
    for name, members in groups(values).items():
        lines.append(Text.assemble(f"{spoken(name)}: ", amounts(members, ", ")))
    return lines
