"""What a careless bot does to a view."""

from spellstack import View


def write_all_over(view: View) -> None:
    cards = [*view.stack, *(card for zone in view.zones for card in zone.cards)]
    for each in (*view.players, *cards, *([view.draft] if view.draft else [])):
        each.values.update(dict.fromkeys([*each.values, "my score"], -7))
