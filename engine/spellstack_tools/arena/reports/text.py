"""A report in words and columns, for the terminal and for the page."""

from collections.abc import Iterable, Iterator

from spellstack.loading.registry import title_of
from spellstack_clients.text.terminal import many
from spellstack_tools.arena.reports.standings import Report, SprtResult
from spellstack_tools.arena.statistics import EVEN, LARGEST_ELO, Rating
from spellstack_tools.arena.tally import WinRecord
from spellstack_tools.output.console import Line, bold, paragraph, table

MOST_CROSSED = 12  # A wider cross table fits only the page.


def elo(value: float) -> str:
    if abs(value) >= LARGEST_ELO:
        return "+inf" if value > 0 else "-inf"
    return f"{round(value):+}" if round(value) else "0"


def elo_range(rating: Rating) -> str:
    return f"{elo(rating.elo_low)} to {elo(rating.elo_high)}"


def _gap(rating: Rating) -> str:
    """A clean sweep has only a bound."""
    if rating.elo >= LARGEST_ELO:
        return f"at least {elo(rating.elo_low)} Elo"
    if rating.elo <= -LARGEST_ELO:
        return f"at most {elo(rating.elo_high)} Elo"
    return f"{elo(rating.elo)} Elo ({elo_range(rating)})"


def score_range(rating: Rating) -> str:
    return f"{rating.score_low:.1%} to {rating.score_high:.1%}"


def milliseconds(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.{3 if value < 0.1 else 2 if value < 100 else 0}f}"


def heading(report: Report) -> str:
    games = f"{report.games:,} games"
    if not report.finished:
        games = f"{report.games:,} of {report.planned:,} games so far"
    seed = "secret seeds" if report.seed is None else f"seed {report.seed}"
    game = title_of(report.game) + f" for {report.players}" * (report.players > 2)
    return f"{game}: {games}, {'local' if report.local else 'over gRPC'}, {seed}"


def verdict(report: Report) -> str:
    """Whether the first entrant is the better, in a match or a gauntlet; or else who leads."""
    if not report.games:
        return f"No {'pair' if report.players == 2 else 'rotation'} of games is finished yet."
    if len(report.entrants) > 2:
        return _against_each(report)
    match = report.matches[0]
    figures = _gap(match)
    if report.sprt:
        return f"{_tested(report.sprt, match.bot, match.opponent)} It rates {figures}."
    if match.elo_low > 0 or match.elo_high < 0:
        word = "better" if match.elo > 0 else "worse"
        return f"{match.bot} is {word} than {match.opponent}: {figures}."
    return (
        f"These games do not show that {match.bot} is better or worse than {match.opponent}: "
        f"{figures}. More games would narrow that range."
    )


def _against_each(report: Report) -> str:
    bot = report.entrants[0] if report.gauntlet else report.standings[0].bot
    rivals: dict[str, list[str]] = {"better than": [], "worse than": [], "not told apart from": []}
    for match in report.matches:
        if match.bot == bot:
            better, worse, unknown = rivals.values()
            group = better if match.elo_low > 0 else worse if match.elo_high < 0 else unknown
            group.append(match.opponent)
    findings = "; ".join(f"{how} {', '.join(names)}" for how, names in rivals.items() if names)
    lead = "" if report.gauntlet else " has the best score. Head to head, it"
    return f"{bot}{lead} is {findings}."


def _tested(test: SprtResult, bot: str, opponent: str) -> str:
    evidence = f"LLR {test.evidence:+.2f}, bounds {test.needed:.2f} either way"
    if not test.accepted:
        return f"SPRT: no answer yet for {bot} against {opponent} ({evidence})."
    gap = f"more than {test.elo0:g}" if test.accepted == "H1" else f"less than {test.elo1:g}"
    return f"SPRT: {bot} is {gap} Elo above {opponent} ({test.accepted}; {evidence})."


def facts(report: Report) -> Iterator[str]:
    if report.par != EVEN:
        yield f"Among its equals a bot would score {report.par:.1%}, which is 0 Elo."
    if (first := report.first_player).games:
        yield (
            f"The first player scores {first.score:.1%} ({score_range(first)}), "
            f"or {elo(first.elo)} Elo."
        )
    if report.mean_turns is not None:
        yield f"A game lasts {report.mean_turns:.1f} turns on average."
    for each in report.standings:
        for verb, games in (("forfeited", each.forfeits), ("conceded", each.concessions)):
            if games:
                doubt = ", so this says little of its play" * (2 * games >= each.games)
                yield f"{each.bot} {verb} {games:,} of its {each.games:,} games{doubt}."
    for reason, what in (("limit", "ended by a limit"), ("fault", "broke the engine")):
        if games := report.endings.get(reason, 0):
            yield f"{many(games, 'game')} {what}, and counted as drawn."
    if report.gauntlet and len(report.entrants) > 2:
        bot = report.entrants[0]
        yield f"The figures of {bot} are against all the others, and theirs against it alone."


def lines(report: Report) -> Iterator[Line]:
    yield from (bold(heading(report)), "")
    if report.games:
        yield from (*_standings(report), "")
    if report.games and 2 < len(report.entrants) <= MOST_CROSSED:
        yield from (*_cross_table(report), "")
    yield from scores("deck", [(each.deck, each) for each in report.decks])
    yield from scores("seat", seats(report).items())
    for text in (*facts(report), verdict(report)):
        yield from paragraph(text)


def seats(report: Report) -> dict[str, WinRecord]:
    return {f"p{seat}": each for seat, each in enumerate(report.seats, 1) if each.games}


def scores(title: str, records: Iterable[tuple[str, WinRecord]]) -> Iterator[Line]:
    rows = [(name, f"{r.score:.1%}", score_range(r), f"{r.games:,}") for name, r in records]
    if rows:
        yield from (*table([(title, "score", "95% interval", "games"), *rows], "<>>>"), "")


def _standings(report: Report) -> Iterator[Line]:
    head = ("", "bot", "deck", "score", "95% interval", "Elo", "95% interval")
    rows = [(*head, "W-D-L", "forfeits", "ms/choice")]
    for place, each in enumerate(report.standings, 1):
        deck = each.deck if each.deck and each.deck not in each.bot else ""
        rating = (f"{each.score:.1%}", score_range(each), elo(each.elo), elo_range(each))
        games = f"{each.wins}-{each.draws}-{each.losses}"
        stats = (str(each.forfeits), milliseconds(each.ms_per_choice))
        rows.append((str(place), each.bot, deck, *rating, games, *stats))
    return table(rows, "><<>>>>>>>")


def _cross_table(report: Report) -> Iterator[Line]:
    names = [each.bot for each in report.standings]
    shares = {(m.bot, m.opponent): f"{m.score:.0%}" for m in report.matches if m.games}
    rows = [("", "score against", *(str(place + 1) for place in range(len(names))))]
    for place, name in enumerate(names, 1):
        rows.append((str(place), name, *(shares.get((name, other), "-") for other in names)))
    return table(rows, "><" + ">" * len(names))
