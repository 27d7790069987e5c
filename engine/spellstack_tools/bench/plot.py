"""A picture of cost against depth."""

from io import BytesIO

from matplotlib import rc_context
from matplotlib.figure import Figure as Picture
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from spellstack_tools.bench.report import by_depth
from spellstack_tools.bench.results import Run
from spellstack_wire.text import printable

TITLE = "Cost against depth"
MARKERS = "os^vDPX*"  # So that colour is not all that tells two lines apart.


def draw(run: Run, file_type: str) -> bytes:
    with rc_context({"text.parse_math": False}):  # A "$" in a scenario's name is text.
        picture = Picture(figsize=(9, 5), layout="constrained")
        axes = picture.add_subplot(xscale="log", yscale="log")
        lines, names = [], []
        for at, (name, points) in enumerate(by_depth(run.figures).items()):
            depths = [figure.depth or 0 for figure in points]
            costs = [figure.microseconds for figure in points]
            lines += axes.plot(depths, costs, marker=MARKERS[at % len(MARKERS)])
            names.append(printable(f"{name} ({points[0].unit})"))
            least, most = ([1e6 / end(each.round_rates) for each in points] for end in (max, min))
            axes.fill_between(depths, least, most, color=lines[-1].get_color(), alpha=0.15, lw=0)
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
            axis.set_minor_formatter(NullFormatter())
        axes.set(xlabel="depth", ylabel="µs each: the median, and the range of the rounds")
        axes.set_title(str(run.machine), fontsize="small")
        axes.grid(alpha=0.3)
        picture.suptitle(TITLE)
        picture.legend(lines, names, loc="outside right center")
        picture.savefig(file := BytesIO(), format=file_type, metadata={"Title": TITLE})
    return file.getvalue()
