"""A playtest's findings as text, rows and a page."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, to_builtins

from spellstack.loading.registry import title_of
from spellstack_tools.arena.reports.text import score_range, scores
from spellstack_tools.files import file_kinds
from spellstack_tools.files.outputs import Output, save_results
from spellstack_tools.output import html
from spellstack_tools.output.console import Line, bold, paragraph, table
from spellstack_tools.output.csv_writer import Row, to_bytes
from spellstack_tools.output.html import Axis
from spellstack_tools.playtest.findings import CardFigures, Effect, Findings
from spellstack_tools.playtest.plan import PLAYED

PAGE_FILE = file_kinds.page("a playtest's page", rb"<h1>Spellstack playtest</h1>")
CSV_FILE = file_kinds.table(
    "a playtest's table",
    rb"kind,deck,name,value,copies,.*,seldom_played,games,score,[\w,]*,verdict",
)
UNUSUAL = {"limit": "ended by a limit", "forfeit": "were forfeited", "fault": "broke the engine"}


def points(share: float) -> str:
    return f"{round(100 * share, 1) + 0.0:+.1f}"


def effect_range(effect: Effect) -> str:
    return f"{points(effect.effect_low)} to {points(effect.effect_high)}"


def heading(found: Findings) -> str:
    bots = " against ".join(dict.fromkeys(found.bots))
    return f"{title_of(found.game)}: {found.games:,} games by {bots}, seed {found.seed}"


def facts(found: Findings) -> Iterator[str]:
    yield from found.notes
    if (first := found.first_player).games:
        yield f"The first player scores {first.score:.1%} ({score_range(first)})."
    span = f"from {min(found.turns)} to {max(found.turns)}"
    yield f"A game lasts {found.mean_turns:.1f} turns on average, {span}."


def verdicts(found: Findings) -> Iterator[str]:
    for card in found.cards:
        if effect := card.measured:
            size = f"{points(effect.effect)} points ({effect_range(effect)})"
            if effect.verdict == "unused":
                yield f"{card.name} cannot be judged in {card.deck}, as the bots hardly play it."
            elif effect.verdict == "unsure":
                may_be_weak = effect.effect_low < -found.tolerance
                finding = "may be too weak" if may_be_weak else "may be too strong"
                if may_be_weak and effect.effect_high > found.tolerance:
                    finding = "cannot be judged yet"
                yield f"{card.name} {finding} in {card.deck}: {size}. Try more --games."
            else:
                yield f"{card.name} is {effect.verdict} in {card.deck}: {size}."
    for deck in dict.fromkeys(each.deck for each in found.values if each.measured):
        by_verdict = defaultdict(list)
        for each in found.values:
            if each.deck == deck and each.measured:
                by_verdict[each.measured.verdict].append(str(each.value))
        summary = "; ".join(f"{verdict} at {', '.join(at)}" for verdict, at in by_verdict.items())
        yield f"{found.varied} in {deck}: {summary}."


def warnings(found: Findings) -> Iterator[str]:
    for card in found.cards:
        if card.seldom_played and (card.measured or not any(c.measured for c in found.cards)):
            plays = f"{card.uses[PLAYED]:.2f} times a game"
            yield (
                f"The bots hardly play {card.name} in {card.deck} ({plays}), so this says little "
                "of it. It may cost too much, or need a better --bot."
            )
    for reason, what in UNUSUAL.items():
        if games := found.endings.get(reason):
            yield f"Of these games, {games:,} {what}."


def lines(found: Findings) -> Iterator[Line]:
    yield from (bold(heading(found)), "")
    for deck in found.decks:
        records = [(each.opponent, each) for each in deck.matchups]
        yield from scores(f"{deck.deck} against", [*records, ("all", deck)])
        yield from (*_cards([card for card in found.cards if card.deck == deck.deck]), "")
    if found.values:
        yield from (*_sweep(found), "")
    warned = (f"Warning: {warning}" for warning in warnings(found))
    explanation = (
        "Uses are for each game. The effect is the points of score that the deck loses if the card "
        f"is replaced; within {100 * found.tolerance:g} either way is fair."
    )
    for text in (explanation, *facts(found), *warned, *verdicts(found)):
        yield from paragraph(text)


def _measured(effect: Effect | None) -> tuple[str, str, str]:
    return (points(effect.effect), effect_range(effect), effect.verdict) if effect else ("", "", "")


def _cards(cards: list[CardFigures]) -> Iterator[Line]:
    rows = [("card", "copies", *cards[0].uses, "effect", "95% interval", "", "")]
    for card in sorted(cards, key=lambda card: card.measured is None):
        uses = (f"{each:.2f}" for each in card.uses.values())
        seldom = "seldom played" * card.seldom_played
        rows.append((card.card, str(card.copies), *uses, *_measured(card.measured), seldom))
    return table(rows, "<" + ">" * (len(rows[0]) - 3) + "<<")


def _sweep(found: Findings) -> Iterator[Line]:
    rows = [(found.varied or "", "in", "score", "95% interval", "effect", "95% interval", "")]
    for each in found.values:
        value = f"{each.value}{' (now)' * each.is_present}"
        score = (f"{each.score:.1%}", score_range(each))
        rows.append((value, each.deck, *score, *_measured(each.measured)))
    return table(rows, "<<>>>><")


def rows(found: Findings) -> Iterator[Row]:
    """A row for each card, match-up and varied value."""
    columns = ["kind", "deck", "name", "value", "copies", *found.cards[0].uses, "seldom_played"]
    columns += ["games", "score", "score_low", "score_high", *Effect.__struct_fields__]
    yield columns

    def row(kind: str, name: str | None, figures: Struct, **more: object) -> Row:
        cells = to_builtins(figures)
        cells |= {**(cells.get("measured") or {}), **more, "kind": kind, "name": name}
        return [cells.get(column) for column in columns]

    yield from (row("card", card.card, card, **card.uses) for card in found.cards)
    for deck in found.decks:
        yield from (row("matchup", each.opponent, each, deck=deck.deck) for each in deck.matchups)
    yield from (row("value", found.varied, value) for value in found.values)


def page(found: Findings) -> str:
    measured = [card.measured for card in found.cards if card.measured]
    measured += [value.measured for value in found.values if value.measured]
    ends = [end for each in measured for end in (each.effect_low, each.effect_high)]
    ranges = [end for each in found.values for end in (each.score_low, each.score_high)]
    return html.render(
        "playtest.html",
        found=found,
        words=sys.modules[__name__],
        effects=Axis([100 * end for end in (found.tolerance, -found.tolerance, *ends)]),
        scores=Axis([0.45, 0.55, *ranges]),
        lengths=Axis([0, max(found.turns) + 1]),
        most_uses=max(use for card in found.cards for use in card.uses.values()) or 1,
        opponents=list(dict.fromkeys(m.opponent for deck in found.decks for m in deck.matchups)),
    )


def export(found: Findings, page_path: Path | None, csv_path: Path | None) -> None:
    files = [Output(page_path, PAGE_FILE, page(found).encode())] if page_path else []
    files += [Output(csv_path, CSV_FILE, to_bytes(rows(found)))] if csv_path else []
    save_results(*files)
