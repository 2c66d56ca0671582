"""The figures of a comparison, drawn by matplotlib."""

import io
import math
import warnings
from collections.abc import Callable, Sequence
from statistics import fmean, median
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from xwsat.bench.record import Record, grouped
from xwsat.bench.standings import standings
from xwsat.bench.tables import conditions
from xwsat.bench.text import printable

# Names are never read as formulas, and the same results give the same file.
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.hashsalt": "xwsat",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
MAX_PANELS = 12
MAX_VALUE_PANELS = 48
_MARKERS = "os^Dv<>PX*h"
_COLOURS = [*(f"C{index}" for index in range(10)), "black", "navy", "darkgoldenrod"]
_STAMPS = {"svg": ("Date", "Creator"), "png": ("Software",), "pdf": ("CreationDate", "Creator", "Producer")}
_FLOOR = 1e-3  # of a logarithmic axis of seconds

Records = Sequence[Record]
Drawing = Callable[[Records], Figure | None]


def render(draw: Drawing, records: Records, extension: str) -> bytes | None:
    """None if the records hold nothing for this figure."""
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        if (figure := draw(records)) is None:
            return None
        data = io.BytesIO()
        blank = dict.fromkeys(_STAMPS[extension])
        figure.savefig(data, format=extension, dpi=130, metadata=blank)
        return data.getvalue()


def _looks(records: Records) -> dict[str, dict[str, Any]]:
    """Each entrant's colour and marker, best first."""
    return {
        each.entrant: {
            "color": _COLOURS[rank % len(_COLOURS)],
            "marker": _MARKERS[rank % len(_MARKERS)],
            "markersize": 4,
        }
        for rank, each in enumerate(standings(records))
    }


def _label(entrant: str, records: Records) -> str:
    wrong = any(each.entrant == entrant and each.status == "wrong" for each in records)
    return f"{entrant} (WRONG)" if wrong else entrant


def _marked(lines: dict[str, Any], records: Records) -> dict[str, Any]:
    return {_label(entrant, records): line for entrant, line in lines.items()}


def _legend(figure: Figure, lines: dict[str, Any], title: str = "entrant") -> None:
    figure.legend(
        list(lines.values()),
        list(map(printable, lines)),
        loc="outside right upper",
        title=title,
        alignment="left",
    )


def _logarithmic(axes: Axes, *names: str) -> None:
    """Call it once the data is drawn: the ticks depend on the range."""
    for name in names:
        axes.set(**{f"{name}scale": "log"})
        axis = axes.xaxis if name == "x" else axes.yaxis
        low, high = axis.get_view_interval()
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
        axis.set_major_formatter(FuncFormatter(lambda value, _: _short(value)))
        axis.set_minor_formatter(NullFormatter())


def _short(value: float) -> str:
    return f"{value / 1e6:g}M" if value >= 1e6 else f"{value / 1e3:g}k" if value >= 1e3 else f"{value:g}"


def _clock(records: Records) -> str:
    return "CPU seconds" if records[0].clock == "cpu" else "wall seconds"


def _panels(count: int, height: float) -> tuple[Figure, list[Axes]]:
    columns = min(count, 4 if count > 6 else 3)
    rows = math.ceil(count / columns)
    figure = Figure((min(10, 1.5 + 3 * columns), height * rows))
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def headline(records: Records) -> Figure:
    """The one figure that says most of these runs."""
    return values(records) or _cactus(records)


def cactus(records: Records) -> Figure | None:
    return _cactus(records) if any(each.decided for each in records) else None


def _cactus(records: Records) -> Figure:
    figure = Figure((8, 4.5))
    axes, lines = figure.add_subplot(), {}
    entrants = grouped(records, lambda each: each.entrant)
    for name, look in _looks(records).items():
        own = entrants[name]
        times = sorted(max(each.seconds, _FLOOR) for each in own if each.decided)
        seeds = len(own) / len({each.instance for each in own})
        (lines[name],) = axes.plot(
            [n / seeds for n in range(1, len(times) + 1)], times, linewidth=1.2, **look
        )
    axes.axhline(records[0].timeout, color="grey", linestyle="--", linewidth=1)
    axes.set(xlabel="instances decided", ylabel=f"{_clock(records)} for one instance")
    axes.set_xlim(0, len({each.instance for each in records}) + 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_title(printable(conditions(records)), loc="left", fontsize=9)
    _logarithmic(axes, "y")
    _legend(figure, _marked(lines, records))
    return figure


def values(records: Records) -> Figure | None:
    instances = grouped((each for each in records if each.values), lambda each: each.instance)
    if not (shown := list(instances.items())[:MAX_VALUE_PANELS]):
        return None
    figure, panels = _panels(len(shown), 2.2 if len(shown) > 1 else 3.5)
    looks, lines = _looks(records), {}
    for axes, (instance, runs) in zip(panels, shown, strict=True):
        for run in runs:
            times, reached = ([point[index] for point in run.values] for index in (0, -1))
            end, look = max(times[-1], min(run.seconds, run.timeout)), looks[run.entrant]
            points = [*times, end], [*reached, reached[-1]]
            (lines[run.entrant],) = axes.step(*points, where="post", linewidth=1.2, markevery=[-1], **look)
            if run.optimal:
                axes.plot(end, reached[-1], "*", color=look["color"], markersize=11)
        if runs[0].known_objective is not None:
            axes.axhline(runs[0].known_objective, color="grey", linestyle="--", linewidth=0.8)
        axes.set(
            xlabel=_clock(records), ylabel=f"value, by {printable(str(runs[0].best_by))}", xlim=(0, None)
        )
        axes.set_title(printable(instance), fontsize=9)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    if len(shown) < len(instances):
        figure.suptitle(f"The first {len(shown)} of {len(instances)} instances; --match chooses others")
    _legend(figure, _marked({name: lines[name] for name in looks if name in lines}, records))
    return figure


def transition(records: Records) -> Figure | None:
    """For each family that has several instances at each of three sizes of list, or more."""
    families = {name: _by_list_size(runs) for name, runs in grouped(records, lambda x: x.family).items()}
    series = {name: sizes for name, sizes in families.items() if _is_series(sizes)}
    if not series or records[0].task == "best":
        return None
    shown = list(series.items())[:MAX_PANELS]
    looks = _looks(records)
    columns = min(len(shown), 3)
    rows = math.ceil(len(shown) / columns)
    figure = Figure((min(11, 4.5 + 3 * columns), 4.8 * rows))
    cells = figure.add_gridspec(2 * rows, columns, height_ratios=[1, 2] * rows)
    lines = {}
    for index, (family, sizes) in enumerate(shown):
        row, column = divmod(index, columns)
        upper = figure.add_subplot(cells[2 * row, column])
        lower = figure.add_subplot(cells[2 * row + 1, column], sharex=upper)
        upper.set_title(printable(family), fontsize=9)
        _draw_fillable(upper, sizes)
        for name, look in looks.items():
            times = _median_times(sizes, name)
            (lines[name],) = lower.plot(list(times), list(times.values()), linewidth=1.2, **look)
        if not all(each.decided for runs in sizes.values() for each in runs):
            lower.axhline(records[0].timeout, color="grey", linestyle="--", linewidth=0.8)
        lower.set(xlabel="words in the list", ylabel=f"median {_clock(records)}", ylim=(0, None))
        _logarithmic(lower, "x")
    if len(shown) < len(series):
        figure.suptitle(f"The first {len(shown)} of {len(series)} families; --match chooses others")
    _legend(figure, _marked(lines, records))
    return figure


def _by_list_size(runs: Records) -> dict[int, list[Record]]:
    by_size = grouped(runs, lambda each: str(each.words))
    return {int(size): by_size[size] for size in sorted(by_size, key=int)}


def _is_series(sizes: dict[int, list[Record]]) -> bool:
    sampled = all(len({each.instance for each in runs}) > 1 for runs in sizes.values())
    return sampled and len(sizes) >= 3 and 0 not in sizes


def _median_times(sizes: dict[int, list[Record]], entrant: str) -> dict[int, float]:
    """An undecided run counts as its limit."""
    times = {}
    for size, runs in sizes.items():
        own = [each for each in runs if each.entrant == entrant and each.status != "refused"]
        if own:
            times[size] = median(max(each.seconds, _FLOOR) if each.decided else each.timeout for each in own)
    return times


def _draw_fillable(axes: Axes, sizes: dict[int, list[Record]]) -> None:
    filled, unrefuted = zip(*map(_fillable, sizes.values()), strict=True)
    axes.plot(list(sizes), filled, "o-", color="0.15", markersize=4, linewidth=1.2)
    axes.fill_between(list(sizes), filled, unrefuted, color="0.85")
    axes.set(ylabel="have a fill", ylim=(-0.05, 1.05))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(labelbottom=False)


def _fillable(runs: Records) -> tuple[float, float]:
    """The share of the instances that some run filled, and the share that none refuted."""
    verdicts = [{each.status for each in own} for own in grouped(runs, lambda each: each.instance).values()]
    return fmean("filled" in each for each in verdicts), fmean("unfillable" not in each for each in verdicts)


def scatter(records: Records) -> Figure | None:
    times = {
        name: {
            instance: max(_FLOOR, median(each.penalised for each in runs))
            for instance, runs in grouped(own, lambda each: each.instance).items()
        }
        for name, own in grouped(records, lambda each: each.entrant).items()
    }
    best, *others = list(_looks(records))[: MAX_PANELS + 1]
    if not others or not any(each.decided for each in records):
        return None
    figure, panels = _panels(len(others), 2.5)
    span = min(min(each.values(), default=1) for each in times.values()) / 1.5, 3 * records[0].timeout
    lines = {}
    for axes, other in zip(panels, others, strict=True):
        for index, (family, runs) in enumerate(grouped(records, lambda each: each.family).items()):
            both = sorted({each.instance for each in runs} & times[best].keys() & times[other].keys())
            points = ([times[name][each] for each in both] for name in (best, other))
            # Colours stand for entrants, in every figure, so families go by shape and shade.
            look: dict[str, Any] = {"color": "0.15", "markerfacecolor": ("none", "0.15", "0.7")[index % 3]}
            marker = _MARKERS[index % len(_MARKERS)]
            (lines[family],) = axes.plot(*points, marker, markersize=4.5, markeredgewidth=0.7, **look)
        axes.plot(span, span, color="grey", linewidth=0.8)
        for line in (axes.axhline, axes.axvline):
            line(records[0].timeout, color="grey", linestyle="--", linewidth=0.8)
        axes.set(xlim=span, ylim=span)
        axes.set(xlabel=printable(_label(best, records)), ylabel=printable(_label(other, records)))
        _logarithmic(axes, "x", "y")
        axes.tick_params(labelsize=7)
    _legend(figure, lines, "family")
    return figure


def growth(records: Records) -> Figure | None:
    if not (decided := [each for each in records if each.decided]):
        return None
    measures: dict[str, Callable[[Record], float]] = {_clock(records): lambda each: max(each.seconds, _FLOOR)}
    if any(each.stats.get("clauses") for each in decided):
        measures["clauses, or CP-SAT constraints"] = lambda each: each.stats.get("clauses", 0)
    sizes = {"cells in the grid": "cells", "words in the list": "words"}
    figure, lines = Figure((10, 3.2 * len(measures))), {}
    rows = figure.subplots(len(measures), 2, squeeze=False)
    for row, (y_label, measure) in zip(rows, measures.items(), strict=True):
        for axes, (x_label, size) in zip(row, sizes.items(), strict=True):
            for name, look in _looks(records).items():
                own = [each for each in decided if each.entrant == name and measure(each)]
                xs = [max(1, getattr(each, size)) for each in own]
                (lines[name],) = axes.plot(xs, list(map(measure, own)), linestyle="", alpha=0.75, **look)
            axes.set(xlabel=x_label, ylabel=y_label)
            _logarithmic(axes, "x", "y")
    _legend(figure, _marked(lines, records))
    return figure


def propagation(records: Records) -> Figure | None:
    shares = {each.instance: each.propagated for each in records if each.propagated is not None}
    if not shares:
        return None
    figure = Figure((8, min(60, 0.8 + 0.2 * len(shares))))
    axes = figure.add_subplot()
    bars = axes.barh(
        range(len(shares)), list(shares.values()), tick_label=list(map(printable, shares)), color="0.55"
    )
    axes.bar_label(bars, fmt="{:.1%}", padding=3, fontsize=8)
    axes.set(xlim=(0, 1.08), ylim=(len(shares) - 0.4, -0.6), xlabel="words removed")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", visible=False)
    return figure


def depth(records: Records) -> Figure | None:
    traced = sorted((each for each in records if each.depths), key=lambda each: -len(each.depths))
    if not (longest := list(grouped(traced, lambda each: each.instance).items())[:6]):
        return None
    figure, panels = _panels(len(longest), 2.6)
    looks, lines = _looks(records), {}
    for axes, (instance, runs) in zip(panels, longest, strict=True):
        for run in runs:
            points = [point[0] for point in run.depths], [point[-1] for point in run.depths]
            (lines[run.entrant],) = axes.step(
                *points, where="post", linewidth=1, color=looks[run.entrant]["color"]
            )
        axes.set(xlabel="CPU seconds", ylabel="depth", ylim=(0, None))
        axes.set_title(printable(instance), fontsize=9)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(figure, _marked(lines, records))
    return figure
