"""A tuning's result as text."""

from collections.abc import Iterator

from spellstack.cardfile.catalogue import Catalogue
from spellstack.loading.registry import title_of
from spellstack_tools.arena.reports.text import score_range
from spellstack_tools.output.console import Line, bold, paragraph, table
from spellstack_tools.tuner.tuning import Tuned


def lines(tuned: Tuned, catalogue: Catalogue) -> Iterator[Line]:
    yield from (bold(f"{title_of(tuned.game)}: {tuned.games:,} games, seed {tuned.seed}"), "")
    if tuned.swaps:
        rows = [("copies", "out", "played", "in", "played", "points")]
        for swap in sorted(tuned.swaps, key=lambda each: -each.estimated_gain):
            out, into = (catalogue.cards[card].card.name for card in (swap.out, swap.into))
            rates = ["" if r is None else f"{r:.0%}" for r in (swap.out_played, swap.into_played)]
            points = f"{100 * swap.estimated_gain:+.1f}"
            rows.append((str(swap.copies), out, rates[0], into, rates[1], points))
        yield from (*table(rows, "><><>>"), "")
        yield from paragraph(
            '"Played" is how often a card was played when it was drawn. "Points" is what the swap '
            "seemed to add in an even match while tuning, which is only a guide."
        )
    for text in _conclusion(tuned):
        yield from paragraph(text)


def _conclusion(tuned: Tuned) -> Iterator[str]:
    before, after = (
        f"{each.score:.1%} ({score_range(each)})" for each in (tuned.before, tuned.after)
    )
    played = f"In {tuned.before.games:,} new games of {tuned.bot} against the field"
    if not tuned.swaps:
        yield f"{played}, the deck scores {before}."
        yield "No swap was clearly better, so no list is written."
        return
    gain, low, high = (f"{100 * x:+.1f}" for x in (tuned.gain, tuned.gain_low, tuned.gain_high))
    yield f"{played} for each deck, the old one scores {before} and the new one {after}."
    yield f"That is a gain of {gain} points ({low} to {high})."
    if tuned.output:
        yield f"The new list is in {tuned.output}"
    else:
        yield "It may be no gain at all, so no list is written. Try more --games."
