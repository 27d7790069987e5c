"""Looks for a cost, or failing that another number, with which a card that is off would be fair."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from spellstack.cardfile.catalogue import Catalogue
from spellstack_tools.experiment.numbers import Change, Path, numbers_on, with_changes
from spellstack_tools.playtest.measurement import Measurement
from spellstack_tools.playtest.plan import QUICK, Question
from spellstack_tools.playtest.study import Study
from spellstack_tools.playtest.verdicts import FIRST_GAMES, Judgement, margin

COSTS: tuple[Path, ...] = (("cost", "any"), ("cost",), ("xp",))  # The first that a card takes.
NOT_TRIED = ("cost", "xp", "level", "melt", "number")
OTHER_NUMBERS = 1  # The largest ones.
MOST_ADDED = 11  # To a cost.

Search = Generator[Change, Judgement, None]  # It is told how each change that it yields has done.


class Suggestion(NamedTuple):
    tried: list[Change]  # Each number, with its present value.
    change: Change | None = None
    judgement: Judgement | None = None


def suggest(study: Study, judged: Mapping[Question, Judgement]) -> dict[str, Suggestion]:
    """All the searches share their games. A pair has none, since either card could change. Nor has
    a card that only the strong bot can play, since that would take too long."""
    catalogue, found = study.plan.catalogue, dict[str, Suggestion]()
    searches: dict[Question, Search] = {}  # By what each is trying just now.

    def advance(search: Search, result: Judgement | None) -> None:
        with suppress(StopIteration):
            change = search.send(result) if result else next(search)
            searches[question := Question((change.card,), "", change)] = search
            if host := judged[Question((change.card,))].about.host:  # It must not break that one.
                study.measurement.suspects[question._replace(host=host)] = QUICK

    for question, judgement in judged.items():
        card, is_strong = question.cards[0], judgement.verdict == "too strong"
        is_off = is_strong or judgement.verdict == "too weak"
        if is_off and not question.change and judgement.reason != "pair" and judgement.bot == QUICK:
            found[card] = Suggestion([*_numbers(catalogue, card)])
            advance(_search(catalogue, found[card].tried, is_strong), None)
    while searches:
        results = study.review([*searches])
        ended = {q: result for q, result in results.items() if _is_over(study.measurement, result)}
        for question, result in ended.items():
            search, card = searches.pop(question), question.cards[0]
            study.forget(question)
            if result.verdict == "fair":
                found[card] = Suggestion(found[card].tried, question.change, result)
            else:
                advance(search, result)
        if not ended:
            study.play_round(results.values())
    return found


def _is_over(measurement: Measurement, result: Judgement) -> bool:
    """A value that is unlikely to prove fair is given up, since its neighbours will do better."""
    if result.needs is None:
        return True
    if result.verdict != "unsure" or measurement.games[result.about, QUICK] < FIRST_GAMES:
        return False
    return abs(result.effect.value) - result.effect.error > margin(measurement) / 2


def _numbers(catalogue: Catalogue, card: str) -> Iterator[Change]:
    raw = catalogue.cards[card].raw
    numbers = numbers_on(raw)
    present = {number.path: number for number in numbers}
    is_free = "cost" not in raw and "xp" not in raw
    costs = [present[path] for path in COSTS if path in present]
    costs += [Change(card, path, path, 0) for path in COSTS if _has_room(raw, path, is_free)]
    yield from [cost for cost in costs if _fits(catalogue, cost)][:1]
    others = [number for number in numbers if number.path[0] not in NOT_TRIED and number.value > 0]
    yield from sorted(others, key=lambda number: -number.value)[:OTHER_NUMBERS]


def _has_room(raw: dict[str, object], path: Path, is_free: bool) -> bool:
    return is_free or (len(path) > 1 and isinstance(raw.get("cost"), dict))


def _fits(catalogue: Catalogue, change: Change) -> bool:
    return not with_changes(catalogue, (change,)).problems


def _search(catalogue: Catalogue, numbers: list[Change], is_strong: bool) -> Search:
    """By bisection, on each number in turn. It takes a higher cost, or less of anything else, to
    be weaker."""
    for number in numbers:
        now, is_cost = number.value, number.path in COSTS
        if is_cost == is_strong:
            values = range(now + 1, now + MOST_ADDED + 1 if is_cost else 4 * now + 1)
        else:
            values = range(now - 1, -1, -1)
        while values:
            middle = (len(values) - 1) // 2
            if not _fits(catalogue, change := replace(number, value=values[middle])):
                values = values[:middle]
                continue
            result = yield change
            is_still_strong = result.effect.value > 0 and result.reason != "hardly played"
            values = values[middle + 1 :] if is_still_strong == is_strong else values[:middle]
