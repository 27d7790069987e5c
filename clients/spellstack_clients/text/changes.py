"""How a card differs from what is printed on it."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from spellstack_clients.sdk import CardInfo, CardView
from spellstack_clients.text.values import spoken

# The prefixes of what effects have done to the numbers of a card outside play, in their order.
CARRIED = ("set", "add", "multiply")
SILENCED = "lost.abilities"
_TAG_LEADS = {
    "lost.type.": "not ",
    "lost.subtype.": "not ",
    "lost.": "lost ",
    "type.": "also ",
    "subtype.": "also ",
}


def tag_words(tags: Iterable[str]) -> list[str]:
    """Such as "face down", "also golem" and "lost abilities", which covers lost keywords."""
    tags = list(tags)
    words = []
    for tag in tags:
        prefix = next(filter(tag.startswith, _TAG_LEADS), "")
        if prefix != "lost." or tag == SILENCED or SILENCED not in tags:
            words.append(_TAG_LEADS.get(prefix, "") + spoken(tag.removeprefix(prefix)))
    return words


def true_name(card: CardView, cards: Mapping[str, CardInfo]) -> list[str]:
    """What a face-down card or a copy really is, if the viewer knows."""
    printed = cards.get(card.printed or "")
    return [f"really {printed.name}"] if printed else []


def has_type(card: CardView, info: CardInfo, name: str) -> bool:
    if f"lost.type.{name}" in card.tags:
        return False
    return info.type == name or f"type.{name}" in card.tags


def _carried(card: CardView) -> list[tuple[str, str, int]]:
    found = [(*name.partition(".")[::2], amount) for name, amount in card.values.items()]
    return [each for how in CARRIED for each in found if each[0] == how]


def carried_words(card: CardView) -> list[str]:
    """Such as "cost -1" and "attack set to 1"."""
    forms = {"set": "set to {}", "add": "{:+}", "multiply": "times {}"}
    return [f"{spoken(stat)} {forms[how].format(amount)}" for how, stat, amount in _carried(card)]


def as_changed(info: CardInfo, card: CardView) -> CardInfo:
    """A card outside play, with the numbers that effects have left on it."""
    if not (carried := _carried(card)):
        return info
    values = dict(info.values)
    for how, stat, amount in carried:
        name = "cost.any" if stat == "cost" and stat not in values else stat
        if name in values or stat == "cost":
            old = values.get(name, 0)
            values[name] = {"set": amount, "add": old + amount, "multiply": old * amount}[how]
    return replace(info, values={name: max(value, 0) for name, value in values.items()})
