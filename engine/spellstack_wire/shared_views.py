"""Cards and zones that serve many views.

A program may do its sums in a card's `values`, and that must change no later view. So a dict that
has entries is copied for each view. Most have none, and those are shared until one is written to.
"""

from __future__ import annotations

from typing import Final, final

from msgspec.structs import replace
from mypy_extensions import i64, mypyc_attr

from spellstack_wire.views import CardView, ZoneView


@final
@mypyc_attr(acyclic=True)
class SharedCard:
    def __init__(self, view: CardView) -> None:
        values = view.values
        self._view = view
        self.values = values
        self._is_bare: Final = len(values) == 0

    def view(self) -> CardView:
        if not self._is_bare:
            return replace(self._view, values=self.values.copy())
        if len(self.values) > 0:
            self.values = {}
            self._view = replace(self._view, values=self.values)
        return self._view


@final
@mypyc_attr(acyclic=True)
class SharedZone:
    def __init__(self, name: str, seat: int | None, size: i64, cards: list[SharedCard]) -> None:
        self._name: Final = name
        self._seat: Final = seat
        self._size: Final = size
        self._cards: Final = cards
        self._view: ZoneView | None = None
        self._dicts: list[dict[str, int]] = []  # `_view` holds while these are all empty.

    def view(self) -> ZoneView:
        view = self._view
        if view is None or _has_entries(self._dicts):
            cards = tuple([card.view() for card in self._cards])
            self._dicts = [card.values for card in self._cards]
            view = self._view = ZoneView(self._name, self._seat, self._size, cards)
        return view


def _has_entries(dicts: list[dict[str, int]]) -> bool:
    for each in dicts:
        if len(each) > 0:
            return True
    return False
