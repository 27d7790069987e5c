"""Compares a run with a saved one."""

from collections.abc import Iterator, Sequence

from spellstack_tools.bench.report import number
from spellstack_tools.bench.results import Case, Figure, Run
from spellstack_tools.output.console import Line, table


class Change(Case, frozen=True, kw_only=True):
    by_peer: bool  # Whether `before` and `now` are ratios to a peer, and not rates.
    before: float
    now: float
    slowdown: float  # The share by which its time has grown. It is below 0 if that has shrunk.
    failed: bool
    same_digest: bool


def changes(saved: Run, run: Run, threshold: float) -> list[Change]:
    """For each of our own figures that both runs have."""
    old = {(figure.label, figure.unit): figure for figure in saved.own_figures}
    pairs = ((old.get((figure.label, figure.unit)), figure) for figure in run.own_figures)
    return [_change(before, now, threshold) for before, now in pairs if before]


def _change(old: Figure, new: Figure, threshold: float) -> Change:
    # A ratio holds still when the whole machine is slower for a while, or is another machine.
    if old.ratio and new.ratio and old.peer == new.peer:
        by_peer, before, now = True, old.ratio, new.ratio
    else:
        by_peer, before, now = False, old.rate, new.rate
    slowdown = before / now - 1
    return Change(
        **{name: getattr(new, name) for name in Case.__struct_fields__},
        by_peer=by_peer,
        before=before,
        now=now,
        slowdown=slowdown,
        failed=slowdown > threshold,
        same_digest=old.digest == new.digest,
    )


def comparison(found: Sequence[Change], saved: Run, run: Run) -> Iterator[Line]:
    rows = [("against the saved run", "before", "now", "time taken", "verdict")]
    for change in found:
        sign = "x" if change.by_peer else "/s"
        before, now = (number(each) + sign for each in (change.before, change.now))
        verdict = "SLOWER" if change.failed else "ok"
        verdict += "" if change.same_digest else ", but with other cards, options, steps or seed"
        rows.append((change.label, before, now, f"{change.slowdown:+.0%}", verdict))
    yield from table(rows, "<>>><")
    if any(change.failed and not change.by_peer for change in found):
        yield "Rates swing with the machine's load. With the peer in both runs, ratios are used."
    compared = {change.label for change in found}
    for figure in run.own_figures:
        if figure.label not in compared:
            yield f"The saved run has no {figure.label}."
    if saved.machine != run.machine:
        yield f"The saved run is from another build or machine: {saved.machine}"
