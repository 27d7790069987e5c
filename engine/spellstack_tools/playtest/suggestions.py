"""Looks for a cost, or failing that another number, with which a card that is off would be fair."""

from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from spellstack.cardfile.catalogue import Catalogue
from spellstack_tools.experiment.numbers import Change, Path, numbers_on, with_changes
from spellstack_tools.playtest.plan import QUICK, Question
from spellstack_tools.playtest.study import Study
from spellstack_tools.playtest.verdicts import FIRST_GAMES, Judgement, is_hardly_used, margin

COSTS: tuple[Path, ...] = (("cost", "any"), ("cost",), ("xp",))  # The first that a card takes.
NOT_TRIED = ("cost", "xp", "level", "melt", "number")
OTHER_NUMBERS = 1  # The largest ones.
MOST_ADDED = 11  # To a cost.
# A value fits if its effect is within this share of the tolerance, in this share of `--games`.
FITTING_SHARE, CHECKING_SHARE = 0.7, 0.3
BUDGET_SHARE = 0.5  # Of `--games`, for each card. Once that is spent, half as many will do.

Search = Generator[Change, bool, None]  # Of each change, it is told whether that is too strong.


class Suggestion(NamedTuple):
    tried: list[Change]  # Each number, with its present value.
    change: Change | None = None
    judgement: Judgement | None = None


def suggest(study: Study, judged: Mapping[Question, Judgement]) -> dict[str, Suggestion]:
    """All the searches share their games. A pair has none, since either card could change. Nor has
    a card that only the strong bot can play, since that would take too long."""
    measurement, found = study.measurement, dict[str, Suggestion]()
    searches: dict[Question, Search] = {}  # By what each is trying just now.
    spent = Counter[str]()  # The games of each card.

    def advance(search: Search, is_still_strong: bool | None) -> None:
        with suppress(StopIteration):
            change = next(search) if is_still_strong is None else search.send(is_still_strong)
            searches[question := Question((change.card,), "", change)] = search
            if host := judged[Question((change.card,))].about.host:  # It must not break that one.
                measurement.suspects[question._replace(host=host)] = QUICK
            if change.path not in [each.path for each in found[change.card].tried]:
                found[change.card].tried.append(numbers[change.card, change.path])

    numbers: dict[tuple[str, Path], Change] = {}
    for question, judgement in judged.items():
        card, is_strong = question.cards[0], judgement.verdict == "too strong"
        is_off = is_strong or judgement.verdict == "too weak"
        if is_off and judgement.reason != "pair" and judgement.bot == QUICK:
            found[card], own = Suggestion([]), [*_numbers(study.plan.catalogue, card)]
            numbers |= {(card, number.path): number for number in own}
            advance(_search(study.plan.catalogue, own, is_strong), None)
    while searches:
        trying = [*searches]
        study.review(trying)
        for question in trying:
            is_spent = spent[card := question.cards[0]] >= BUDGET_SHARE * study.plan.most_games
            judgement = _guess(study, question, is_spent)
            if judgement.needs is None or is_spent:
                search = searches.pop(question)
                study.forget(question)
                if judgement.reason == "unconfirmed":
                    found[card] = Suggestion(found[card].tried, question.change, judgement)
                elif not is_spent:
                    advance(search, judgement.verdict == "too strong")
        if [*searches] == trying:
            known = len(measurement.samples)
            study.play_round(_guess(study, question, False) for question in trying)
            for sample in measurement.samples[known:]:
                spent.update({question.cards[0]: 2 for question in sample.dealt})
    return found


def _guess(study: Study, question: Question, is_spent: bool) -> Judgement:
    """It asks for far less evidence than a verdict does, and a value that fits is unconfirmed."""
    measurement, most = study.measurement, margin(study.measurement)
    effect, games = measurement.effect(question, QUICK), measurement.games[question, QUICK]
    found = Judgement("unsure", "effect", effect, QUICK, question)
    hosts = [each for each in measurement.suspects if question in each.parts]
    tried = [each for each in hosts if measurement.games[each, QUICK] >= FIRST_GAMES]
    if question in study.too_strong or any(
        measurement.effect(h, QUICK).low(1) > most for h in tried
    ):
        return found._replace(verdict="too strong")
    if games < min(FIRST_GAMES, study.plan.most_games):
        return found._replace(needs=QUICK)
    if is_hardly_used(measurement, question, QUICK):
        return found._replace(verdict="too weak")
    is_enough = games >= CHECKING_SHARE * study.plan.most_games / (2 if is_spent else 1)
    if abs(effect.value) > FITTING_SHARE * most + effect.error * (not is_enough):
        return found._replace(verdict="too strong" if effect.value > 0 else "too weak")
    is_checked = is_enough and not hosts
    return found._replace(reason="unconfirmed") if is_checked else found._replace(needs=QUICK)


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
        now, is_cost = number.value, number.path in COSTS or "cost" in number.path
        if is_cost == is_strong:
            values = range(now + 1, now + MOST_ADDED + 1 if is_cost else 4 * now + 1)
        else:
            values = range(now - 1, -1, -1)
        while values:
            middle = (len(values) - 1) // 2
            change = replace(number, value=values[middle])
            must_go_further = _fits(catalogue, change) and (yield change) == is_strong
            values = values[middle + 1 :] if must_go_further else values[:middle]
