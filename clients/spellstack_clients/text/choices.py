"""What was chosen for a card, a stack item or a draft, in words."""

from collections.abc import Callable
from operator import attrgetter

from spellstack_clients.sdk import CardView, Thing

CHOICE_VALUES = ("mode", "x", "level", "scroll", "chosen_type", "amount", "named")


def own_values(card: CardView) -> dict[str, int]:
    """Its values, without those that `choices` puts into words."""
    if not card.choice_text and card.ability is None:
        return card.values
    return {n: v for n, v in card.values.items() if n.partition(".")[0] not in CHOICE_VALUES}


def choices(card: CardView, name_of: Callable[[Thing], str] = attrgetter("name")) -> str:
    """Such as "X = 3; picked Clay Golem". Targets are left out."""
    parts = [card.choice_text]
    if card.chosen:
        parts.append(f"picked {', '.join(map(name_of, card.chosen))}")
    if card.about:
        parts.append(f"about {', '.join(map(name_of, card.about))}")
    if card.ability is not None and "amount" in card.values:
        parts.append(f"amount {card.values['amount']}")
    return "; ".join(filter(None, parts))


def item_choices(item: CardView, name_of: Callable[[Thing], str] = attrgetter("name")) -> str:
    """On the stack, an item's `place` is a choice too."""
    slot = "" if item.place is None else f"slot {item.place}"
    return "; ".join(filter(None, (choices(item, name_of), slot)))


def has_begun(draft: CardView) -> bool:
    """Whether a draft has anything to show that its question does not."""
    return bool(draft.targets or choices(draft))
