"""A playtest's findings as text, rows and a page."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, to_builtins

from spellstack.loading.registry import title_of
from spellstack_tools.arena.reports.text import score_range, scores
from spellstack_tools.experiment.uses import DRAWN, PLAYED
from spellstack_tools.files import file_kinds
from spellstack_tools.files.outputs import Output, save_results
from spellstack_tools.output import html
from spellstack_tools.output.console import Line, bold, paragraph, table
from spellstack_tools.output.csv_writer import Row, to_bytes
from spellstack_tools.output.html import Axis
from spellstack_tools.playtest import sentences
from spellstack_tools.playtest.findings import CardFigures, Effect, Findings
from spellstack_tools.playtest.sentences import effect_range, points

PAGE_FILE = file_kinds.page("a playtest's page", rb"<h1>Spellstack playtest</h1>")
CSV_FILE = file_kinds.table(
    "a playtest's table",
    rb"kind,deck,name,value,copies,.*,seldom_played,games,score,[\w,]*,verdict"
    rb"(?:,reason,bot,host,partner)?",
)


def heading(found: Findings) -> str:
    bots = " against ".join(dict.fromkeys(found.bots))
    games = f"{found.games - found.confirming_games:,} games by {bots}"
    if found.confirming_games:
        games += f" and {found.confirming_games:,} by {found.confirming_bot}"
    return f"{title_of(found.game)}: {games}, seed {found.seed}"


def lines(found: Findings) -> Iterator[Line]:
    yield from (bold(heading(found)), "")
    if alarms := [*sentences.unfair_decks(found)]:
        yield from (*(line for text in alarms for line in paragraph(text)), "")
    by_deck = _by_deck(found)
    for deck in (each for each in found.decks if each.verdict):
        records = [(each.opponent, each) for each in deck.matchups]
        yield from scores(f"{deck.deck} against", [*records, ("all", deck)])
        yield from (*_cards(by_deck[deck.deck]), "") if deck.deck in by_deck else ()
    if "" in by_deck:
        yield from (*_cards(by_deck[""]), "")
    if found.values:
        yield from (*_sweep(found), "")
    for text in (sentences.explanation(found), *sentences.facts(found)):
        yield from paragraph(text)
    warned = (f"Warning: {warning}" for warning in sentences.warnings(found))
    if texts := [*warned, *sentences.early_wins(found), *sentences.verdicts(found)]:
        yield from ("", *(line for text in texts for line in paragraph(text)))


def _by_deck(found: Findings) -> dict[str, list[CardFigures]]:
    """Cards that are in no deck under test come together, under an empty name."""
    tested = {deck.deck for deck in found.decks if deck.verdict}
    by_deck = defaultdict[str, list[CardFigures]](list)
    for card in found.cards:
        by_deck[card.deck if card.deck in tested else ""].append(card)
    return by_deck


def _measured(effect: Effect | None) -> tuple[str, str, str]:
    if not effect:
        return "", "", ""
    return points(effect.effect), effect_range(effect), sentences.label(effect)


def _cards(cards: list[CardFigures]) -> Iterator[Line]:
    rows = [("card", "copies", *cards[0].uses, "effect", "95% interval", "", "")]
    for card in sorted(cards, key=lambda c: (not c.measured, c.measured and -c.measured.effect)):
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
    """A row for each card, match-up, varied value and suggestion."""
    uses = found.cards[0].uses if found.cards else [DRAWN, PLAYED]
    columns = ["kind", "deck", "name", "value", "copies", *uses, "seldom_played"]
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
    for card in sentences.measured_cards(found):
        yield from (row("suggestion", s.number, s) for s in card.suggestions if s.measured)


def page(found: Findings) -> str:
    cards = sentences.measured_cards(found)
    measured = [card.measured for card in cards] + [value.measured for value in found.values]
    measured += [each.measured for card in cards for each in card.suggestions]
    ends = [end for each in measured if each for end in (each.effect_low, each.effect_high)]
    tested = [deck for deck in found.decks if deck.verdict]
    by_cost = defaultdict[int, list[CardFigures]](list)
    for card in cards:
        by_cost[card.cost].append(card)
    return html.render(
        "playtest.html",
        found=found,
        title=heading(found),
        words=sentences,
        cards=cards,
        tested=tested,
        by_deck=_by_deck(found),
        score_range=score_range,
        by_cost=dict(sorted(by_cost.items())),
        effects=Axis([100 * end for end in (found.tolerance, -found.tolerance, *ends)]),
        lengths=Axis([0, max(found.turns) + 1]),
        most_uses=max((use for c in found.cards for use in c.uses.values()), default=0) or 1,
        opponents=list(dict.fromkeys(m.opponent for deck in tested for m in deck.matchups)),
    )


def export(found: Findings, page_path: Path | None, csv_path: Path | None) -> None:
    files = [Output(page_path, PAGE_FILE, page(found).encode())] if page_path else []
    files += [Output(csv_path, CSV_FILE, to_bytes(rows(found)))] if csv_path else []
    save_results(*files)
