"""Saves a run of the benchmarks, as JSON and as a plot."""

from importlib.util import find_spec
from pathlib import Path

from spellstack import SetupError
from spellstack_tools.bench import results
from spellstack_tools.bench.request import BenchRequest
from spellstack_tools.files import file_kinds, outputs
from spellstack_tools.files.outputs import Output

PICTURES = (".svg", ".png", ".pdf")
INSTALL = 'run pip install ".[bench]" in the checkout'


def _is_plot(path: Path) -> bool:
    data = file_kinds.first_bytes(path)
    is_picture = data.startswith((b"<?xml", b"\x89PNG", b"%PDF"))
    return is_picture and b"Matplotlib v" in data and b"Cost against depth" in data


RUN_FILE = file_kinds.Kind("a saved run of bench", results.read)
PLOT_FILE = file_kinds.Kind("a plot by bench", _is_plot)


def check(request: BenchRequest, save: Path | None, plot: Path | None) -> None:
    """Before the run, which may be long."""
    outputs.check((save, RUN_FILE), (plot, PLOT_FILE))
    if not plot:
        return
    if plot.suffix.lower() not in PICTURES:
        raise SetupError(f"--plot takes a file whose name ends in {', '.join(PICTURES)}")
    if not request.has_parameter("depth"):
        raise SetupError('--plot draws cost against depth: nothing here has the parameter "depth"')
    if len(request.depth) == 1 or not (request.depth or request.has_stacks):
        raise SetupError("--plot needs several depths, such as --depth 10,100,1000")
    if not find_spec("matplotlib"):
        raise SetupError(f"--plot needs matplotlib: {INSTALL}")


def save_run(run: results.Run, save: Path | None, plot: Path | None) -> None:
    try:
        if save:
            outputs.save_results(Output(save, RUN_FILE, results.dumps(run)))
    finally:
        if plot:
            from spellstack_tools.bench.plot import draw

            outputs.save_results(Output(plot, PLOT_FILE, draw(run, plot.suffix[1:].lower())))
