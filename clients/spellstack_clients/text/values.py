"""Names and values as words. It goes by names alone, so it serves any game."""

from collections.abc import Mapping

from spellstack_clients.sdk import CardInfo

TALLIES = ("trophies", "shards", "carcasses", "missed_turns", "saved_movement")


def spoken(name: str) -> str:
    return name.replace("_", " ")


def sentence(text: str) -> str:
    """With a capital, unless it starts with a seat's name, such as p1."""
    return text if text[1:2].isdigit() else text[:1].upper() + text[1:]


def group(values: Mapping[str, int], prefix: str) -> dict[str, int]:
    """Those that are not 0, with "any" last."""
    start = f"{prefix}."
    found = [(n.removeprefix(start), v) for n, v in values.items() if v and n.startswith(start)]
    return dict(sorted(found, key=lambda pair: pair[0] == "any"))


def groups(values: Mapping[str, int]) -> dict[str, dict[str, int]]:
    prefixes = dict.fromkeys(name.partition(".")[0] for name in values if "." in name)
    return {prefix: members for prefix in prefixes if (members := group(values, prefix))}


def price(card: CardInfo, prefix: str) -> dict[str, str]:
    """How much of each thing a "cost" or the like takes: `{"iron": "2", "any": "X"}`."""
    amounts = {name: str(count) for name, count in group(card.values, prefix).items()}
    amounts |= dict.fromkeys(card.group(f"x_{prefix}"), "X")
    return dict(sorted(amounts.items(), key=lambda pair: pair[0] == "any"))


def singles(values: Mapping[str, int]) -> dict[str, int]:
    return {name: value for name, value in values.items() if "." not in name}


def tallies(values: Mapping[str, int]) -> dict[str, int]:
    """An adventurer's numbers that are shown only while they are above 0."""
    return {name: values[name] for name in TALLIES if values.get(name)}


def counted(members: Mapping[str, int]) -> list[str]:
    """Such as "2 iron" and "1 any"."""
    return [f"{count} {spoken(name)}" for name, count in members.items()]


def named(values: Mapping[str, int]) -> list[str]:
    """Such as "attack 2" and "health 3"."""
    return [f"{spoken(name)} {value}" for name, value in values.items()]


def kind_of(card: CardInfo) -> str:
    """Such as "Golem creature"."""
    noun = "permanent" if card.type == "custom" else card.type
    return spoken(" ".join((*card.subtypes, noun))).capitalize()


def with_label(generated_text: str) -> str:
    """For where it follows an author's own wording."""
    return f"Generated text: {generated_text or '(none)'}"


def both_texts(card: CardInfo) -> list[str]:
    """The lines for a player who inspects a card. Its author's wording alone could mislead."""
    generated = "" if card.text == card.rules_text else with_label(card.rules_text)
    return [*card.text.splitlines(), *generated.splitlines()]
