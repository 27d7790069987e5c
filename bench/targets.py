"""A measured figure beside its bound, and the table of them."""

from collections.abc import Sequence
from typing import NamedTuple

from spellstack_tools.bench.report import number
from spellstack_tools.output.console import show, table


class Target(NamedTuple):
    what: str
    found: float | None  # None if it could not be measured, which is no pass.
    bound: float | None = None  # None for a figure that is only reported.
    is_least: bool = False

    @property
    def is_met(self) -> bool:
        if self.found is None or self.bound is None:
            return self.found is not None
        return self.found >= self.bound if self.is_least else self.found <= self.bound

    def row(self) -> tuple[str, str, str, str]:
        if self.bound is None:
            return self.what, number(self.found), "", ""
        bound = f"{'at least' if self.is_least else 'at most'} {self.bound:g}"
        verdict = "NOT MEASURED" if self.found is None else "met" if self.is_met else "MISSED"
        return self.what, number(self.found), bound, verdict


def show_targets(targets: Sequence[Target]) -> int:
    """Gives the exit status."""
    show(table([("target", "found", "bound", ""), *(each.row() for each in targets)], "<><<"))
    return 0 if all(each.is_met for each in targets) else 1
