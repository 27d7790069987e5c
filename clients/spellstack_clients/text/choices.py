"""What was chosen for a card, a stack item or a draft, in words."""

from collections.abc import Callable
from operator import attrgetter

from spellstack_clients.sdk import CardView, Option, Thing

CHOICE_VALUES = ("mode", "x", "level", "scroll", "chosen_type", "amount", "named", "paid", "way")


def own_values(card: CardView) -> dict[str, int]:
    """Its values, without those that `choices` puts into words."""
    has_words = card.choice_text or card.ability is not None
    told = CHOICE_VALUES if has_words else ("paid", "way")  # Those need no words if none was paid.
    return {n: v for n, v in card.values.items() if n.partition(".")[0] not in told}


def offered_card(option: Option) -> str | None:
    """The card that an option picks by its name or as a face, so that it is no object yet."""
    return option.card if option.verb == "way" or option.value == option.card else None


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
