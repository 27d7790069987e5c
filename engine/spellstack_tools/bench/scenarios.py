"""Scenarios as workloads: the named ones in workloads.json, and a user's own."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from time import thread_time

from spellstack import CardFileError, SetupError
from spellstack.cardfile.files import Paths
from spellstack.loading.setups import resolve_options
from spellstack.testing.card_suite import Suite
from spellstack.testing.scenarios.scenario import Scenario
from spellstack.text import normal
from spellstack_tools.bench import peer
from spellstack_tools.bench.audit import WrongResult
from spellstack_tools.bench.prepared_benchmark import PreparedBenchmark
from spellstack_tools.bench.timer import Workload, digest_of

NAMED = Path(__file__).with_name("workloads.json")
UNITS_PER_BATCH = 2_000
MOST_COPIES = 200  # So that a batch's states stay near the processor, as one game's would.


def read(path: Path, game: str, cards: Paths) -> list[Scenario]:
    suite = Suite([path], game, cards)
    if problems := suite.all_problems():
        raise CardFileError(problems)
    if not (scenarios := list(suite.scenarios())):
        raise SetupError(f"{path} has no scenarios")
    return scenarios


def workload(
    scenario: Scenario, arguments: Mapping[str, int], options: Mapping[str, object]
) -> Workload:
    """`arguments` and `options` go over the scenario's own."""
    resolve_options(scenario.definition, options)  # So that the file is not blamed for these.
    own = {normal(key): value for key, value in scenario.raw.get("options", {}).items()}
    given = {normal(key): value for key, value in options.items()}
    scenario = replace(scenario, raw=scenario.raw | {"options": own | given}, arguments=arguments)
    sizes = "".join(f", {name} {number:,}" for name, number in scenario.parameters.items())
    try:
        prepared = PreparedBenchmark(scenario)
    except WrongResult as error:
        raise WrongResult(f"{scenario.name}{sizes}: {error}") from None
    units = prepared.units or 1
    copies = min(max(UNITS_PER_BATCH // units, 1), MOST_COPIES)

    def batch() -> tuple[int, float]:
        states = [prepared.start.clone() for _ in range(copies)]
        start = thread_time()
        for state in states:
            prepared.perform(state)
        elapsed = thread_time() - start
        for state in states:
            prepared.check(state)
        return copies * units, elapsed

    counted = f"{prepared.per} events" if prepared.per else "items"
    notes = []
    if not prepared.has_expectations:
        notes.append(f'{scenario.name} has no "expect", so nothing checks its result.')
    if prepared.ends_the_game:
        notes.append(f"{scenario.name}{sizes}: the game ends in the timed part.")
    return Workload(
        name=scenario.name,
        digest=digest_of(scenario.raw, scenario.parameters, prepared.start.game.setup),
        notes=notes,
        unit=counted if prepared.units else "runs",
        units_per_run=units,
        batch=batch,
        peer=peer.PLAY,
        depth=scenario.parameters.get("depth"),
        size=scenario.parameters.get("size"),
        always_ask=prepared.always_ask,
        per_unit=lambda: {"plays": prepared.plays / units} if prepared.plays else {},
        phases=prepared.profile,
    )
