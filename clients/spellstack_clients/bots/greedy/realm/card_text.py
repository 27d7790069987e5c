"""What a rules text is worth to whoever it speaks to, by the phrases of the card language."""

import re
from collections.abc import Callable, Mapping

from spellstack_clients.bots.greedy.realm.dice import at_most

ALIGNMENTS = {"good": 1, "neutral": 0, "evil": -1}

_ASIDE = re.compile(r"\(([^()]*)\)")
_WEIGHED = re.compile(r"<(-?[\d.]+)>")  # An aside, once it has been replaced by its worth.
_TABLE = re.compile(r"roll (a|\d) di[c]?e(?:, less [^:]*)?: ")
_ROW = re.compile(r"(?:^|; )(?:on (\d+)(?: (?:or|to) (\d+))?|otherwise)[^,]*, ")
_ALIGNED = re.compile(r"if you are (not )?(good|neutral|evil), ")
_CAPPED = re.compile(r"if your (strength|craft) is at most (\d+), ")


class Reader:
    """It follows dice, choices and simple conditions, and leaves plain clauses to `weigh`."""

    def __init__(self, weigh: Callable[[str], float], sheet: Mapping[str, int]) -> None:
        self.weigh = weigh
        self.sheet = sheet

    def worth(self, text: str) -> float:
        text = text.lower()
        while "(" in text and _ASIDE.search(text):
            text = _ASIDE.sub(lambda aside: f"<{self._of_sentence(aside[1]):f}>", text)
        return sum(map(self._of_sentence, re.split(r"\.\s|\n", text)))

    def _of_sentence(self, text: str) -> float:
        if aligned := _ALIGNED.match(text):
            then, _, otherwise = text[aligned.end() :].partition("; otherwise, ")
            holds = (ALIGNMENTS[aligned[2]] == self.sheet["alignment"]) != bool(aligned[1])
            return self._of_sentence(then if holds else otherwise)
        if capped := _CAPPED.match(text):
            holds = self.sheet[f"total_{capped[1]}"] <= int(capped[2])
            return self._of_sentence(text[capped.end() :]) if holds else 0.0
        if text.startswith("choose one: "):
            return max(map(self._of_sentence, text.removeprefix("choose one: ").split("; or ")))
        if text.startswith("you may "):
            then, _, otherwise = text.removeprefix("you may ").partition("; if you do not, ")
            return max(self._of_sentence(then), self._of_sentence(otherwise))
        if table := _TABLE.search(text):
            dice = 1 if table[1] == "a" else int(table[1])
            return self._of_clause(text[: table.start()]) + self._of_rows(dice, text[table.end() :])
        return self._of_clause(text)

    def _of_rows(self, dice: int, text: str) -> float:
        parts = _ROW.split(text)
        total, rest = 0.0, 1.0
        for first, last, row in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            chance = rest
            if first:
                chance = at_most(dice, int(last or first)) - at_most(dice, int(first) - 1)
            total += chance * self._of_sentence(row)
            rest -= chance
        return total

    def _of_clause(self, text: str) -> float:
        return self.weigh(text) + sum(map(float, _WEIGHED.findall(text))) if text else 0.0
