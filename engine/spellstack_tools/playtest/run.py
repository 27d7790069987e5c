"""Runs a playtest from its plan to its findings."""

from spellstack.replay.file import dumps
from spellstack_tools.arena.execution.run import Workers
from spellstack_tools.arena.records import GameResult
from spellstack_tools.experiment.run import ExperimentFile, running
from spellstack_tools.files import outputs
from spellstack_tools.files.file_kinds import REPLAY
from spellstack_tools.playtest.analysis import Analysis
from spellstack_tools.playtest.findings import Findings
from spellstack_tools.playtest.plan import PlaytestPlan
from spellstack_tools.playtest.study import Study
from spellstack_tools.playtest.suggestions import suggest


def playtest(plan: PlaytestPlan, results: ExperimentFile, workers: Workers) -> Findings:
    """Replays are saved beside the results file."""
    with running(plan, results, workers) as experiment:
        study = Study(experiment)
        judged = study.run()
        suggestions = suggest(study, judged) if plan.suggests else {}

    def save_replay(name: str, game: GameResult) -> str:
        path = results.path.with_name(f"{results.path.stem}-{name}.json")
        outputs.save(path, REPLAY, dumps(experiment.replay(game.number)))
        return str(path)

    return Analysis(study.measurement, judged, suggestions, save_replay).findings()
