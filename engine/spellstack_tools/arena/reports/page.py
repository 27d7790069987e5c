"""Results as an HTML page."""

from spellstack_tools.arena.reports import text
from spellstack_tools.arena.reports.standings import Report
from spellstack_tools.output import html
from spellstack_tools.output.html.axis import TICKS, Axis


def render(report: Report) -> str:
    rated = [*report.standings, *report.decks, *report.seats, report.first_player]
    ends = [end for each in rated if each.games for end in (each.score_low, each.score_high)]
    # The first few games say so little that their interval would flatten the rest.
    settled = report.curve[len(report.curve) // 10 :]
    heights = [end for point in settled for end in (point.score_low, point.score_high)]
    about_par = [report.par - 0.05, report.par + 0.05]
    return html.render(
        "arena.html",
        report=report,
        words=text,
        matches={(match.bot, match.opponent): match for match in report.matches},
        scores=Axis.over([*about_par, 1 / report.players, *ends]),
        heights=Axis.over([*about_par, *heights]),
        games=Axis.over([0, max([point.games for point in report.curve] + [TICKS])]),
    )
