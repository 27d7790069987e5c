"""A card's or a player's values, in colour."""

from collections.abc import Mapping

from rich.text import Text

from spellstack_clients.text.values import spoken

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


def amounts(members: Mapping[str, int | str], joiner: str = " + ") -> Text:
    """Such as "2 iron + 1 any"."""
    parts = (Text(f"{n} {spoken(name)}", COLOURS.get(name, "")) for name, n in members.items())
    return Text(joiner).join(parts)


def initials(members: Mapping[str, int | str]) -> Text:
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
