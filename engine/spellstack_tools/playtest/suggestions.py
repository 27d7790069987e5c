"""Looks for a cost, or failing that another number, with which a card that is off would be fair."""

from collections.abc import Generator, Iterator, Mapping

from msgspec.structs import replace

from spellstack.cardfile.catalogue import Catalogue
from spellstack_tools.experiment.numbers import Change, Path, numbers_on, with_changes
from spellstack_tools.playtest.measurement import Measurement
from spellstack_tools.playtest.plan import QUICK, Question
from spellstack_tools.playtest.study import Study
from spellstack_tools.playtest.verdicts import FIRST_GAMES, Judgement, is_hardly_used, margin

COSTS: tuple[Path, ...] = (("cost", "any"), ("cost",), ("xp",))  # The first that a card takes.
NOT_TRIED = ("cost", "xp", "level", "melt", "number")
MOST_ADDED = 11  # To a cost.
# A value fits if its effect is within this share of the tolerance, in this share of `--games`.
FITTING_SHARE, CHECKING_SHARE = 0.7, 0.3
BUDGET_SHARE = 0.5  # Of `--games`, for each card. Once that is spent, half as many will do.


class Search:
    """For one card, by bisection on each number in turn."""

    def __init__(self, study: Study, fault: Judgement) -> None:
        self.tried: list[Change] = []  # Each number, with its present value.
        self.best: Judgement | None = None  # Of a value that fits, if only in most hosts.
        self.trying: Question | None = None
        self._study, self._fault = study, fault
        self._changes = self._bisect(study.plan.catalogue)
        self._try(next(self._changes, None))

    def advance(self) -> Judgement | None:
        """Moves on if the games so far allow. If they do not, it gives what is needed."""
        assert self.trying
        study, measurement = self._study, self._study.measurement
        games = sum(n for (q, _), n in measurement.games.items() if self._is_ours(q))
        is_spent = games >= BUDGET_SHARE * study.plan.most_games
        found = _guess(measurement, self.trying, is_spent)
        if self.trying in study.too_strong and found.reason != "host":
            found = found._replace(verdict="too strong", reason="effect", needs=None)
        if found.needs is not None and not is_spent:
            return found
        study.forget(self.trying)
        if found.reason == "unconfirmed" or (found.reason == "host" and not self.best):
            self.best = found
        try:
            is_done = is_spent or found.reason == "unconfirmed"
            self._try(None if is_done else self._changes.send(found.verdict == "too strong"))
        except StopIteration:
            self._try(None)
        return None

    def _is_ours(self, question: Question) -> bool:
        return question.cards == self._fault.about.cards and question.change is not None

    def _try(self, change: Change | None) -> None:
        self.trying = Question(self._fault.about.cards, "", change) if change else None
        if self.trying and (host := self._fault.about.host):  # It must not break that one.
            self._study.measurement.suspects[self.trying._replace(host=host)] = QUICK

    def _bisect(self, catalogue: Catalogue) -> Generator[Change, bool, None]:
        """Of each change, it is told whether that is too strong. It takes a higher cost, or less of
        anything else, to be weaker."""
        is_strong = self._fault.verdict == "too strong"
        for number in _numbers(catalogue, self._fault.about.cards[0]):
            self.tried.append(number)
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


def suggest(study: Study, judged: Mapping[Question, Judgement]) -> dict[str, Search]:
    """All the searches share their games. A pair has none, since either card could change. Nor has
    a card that only the strong bot can play, since that would take too long."""
    searches = {
        question.cards[0]: Search(study, fault)
        for question, fault in judged.items()
        if fault.verdict in ("too strong", "too weak")
        if fault.reason != "pair" and fault.bot == QUICK
    }
    while trying := {search.trying: search for search in searches.values() if search.trying}:
        study.review([*trying])
        needs = [search.advance() for search in trying.values()]
        if all(needs):
            study.play_round(filter(None, needs))
    return searches


def _guess(measurement: Measurement, question: Question, is_spent: bool) -> Judgement:
    """It asks for far less evidence than a verdict does, and a value that fits is unconfirmed."""
    most, most_games = margin(measurement), measurement.plan.most_games
    effect, games = measurement.effect(question, QUICK), measurement.games[question, QUICK]
    found = Judgement("unsure", "effect", effect, QUICK, question)
    if games < min(FIRST_GAMES, most_games):
        return found._replace(needs=QUICK)
    is_enough = games >= CHECKING_SHARE * most_games / (2 if is_spent else 1)
    is_near = abs(effect.value) <= FITTING_SHARE * most
    hosts = [each for each in measurement.suspects if question in each.parts]
    for host in (each for each in hosts if measurement.games[each, QUICK] >= FIRST_GAMES):
        if measurement.effect(host, QUICK).low(1) > most:
            found = found._replace(verdict="too strong")
            return found._replace(reason="host", about=host) if is_near and is_enough else found
    if is_hardly_used(measurement, question, QUICK):
        return found._replace(verdict="too weak")
    if abs(effect.value) > FITTING_SHARE * most + effect.error * (not is_enough):
        return found._replace(verdict="too strong" if effect.value > 0 else "too weak")
    is_checked = is_enough and not hosts
    return found._replace(reason="unconfirmed") if is_checked else found._replace(needs=QUICK)


def _numbers(catalogue: Catalogue, card: str) -> Iterator[Change]:
    """Its cost, which may be 0 and left out, and then its largest other number."""
    raw = catalogue.cards[card].raw
    numbers = numbers_on(raw)
    costs = [number for path in COSTS for number in numbers if number.path == path]
    if "xp" not in raw and isinstance(raw.get("cost", {}), dict):
        paths = COSTS[:1] if "cost" in raw else COSTS
        costs += [Change(card, path, path, 0) for path in paths]
    yield from [cost for cost in costs if _fits(catalogue, cost)][:1]
    others = [number for number in numbers if number.path[0] not in NOT_TRIED and number.value > 0]
    yield from sorted(others, key=lambda number: -number.value)[:1]


def _fits(catalogue: Catalogue, change: Change) -> bool:
    return not with_changes(catalogue, (change,)).problems
