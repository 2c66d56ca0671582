"""The tables of a comparison, each with the notes that a reader needs."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

from xwsat.bench.record import VERDICTS, Record
from xwsat.bench.standings import Standing, grouped, standings, value_text

_PAR2 = "PAR-2 sums the times, with twice the limit for each undecided instance: lower is better."


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: Sequence[str] = ()


def conditions(records: Sequence[Record]) -> str:
    first, instances = records[0], len({each.instance for each in records})
    clock = "CPU" if first.clock == "cpu" else "wall"
    size = f"{instances} instance{'s' * (instances > 1)}"
    return f"{first.task}, {size}, {first.timeout:g} {clock} seconds and {first.memory_mb:g} MB a run"


def tables(records: Sequence[Record], every_instance: bool = False) -> list[Table]:
    """The overall figures, and those of each family. Counts and values are shown for every instance."""
    found = [_overall(records)]
    if len({each.family for each in records}) > 1:
        found.append(_by_family(records))
    if every_instance or records[0].task != "fill":
        found.append(_by_instance(records))
    return found


def _count(number: float | None) -> str:
    return f"{round(number or 0, 1):g}"


def _figure(number: float | None, places: int) -> str:
    return "-" if number is None else f"{number:.{places}f}"


def _overall(records: Sequence[Record]) -> Table:
    ranked, optimising = standings(records), records[0].task == "best"

    def some(name: str) -> bool:
        return any(getattr(each, name) for each in ranked)

    # A heading, whether it is shown, and its cell.
    columns: list[tuple[str, bool, Callable[[Standing], str]]] = [
        ("entrant", True, lambda each: each.entrant),
        ("filled", optimising, lambda each: f"{_count(each.filled)}/{each.instances}"),
        ("best", optimising, lambda each: _count(each.best)),
        ("mean value", some("mean_objective"), lambda each: _figure(each.mean_objective, 1)),
        ("weak", ranked[0].weak is not None, lambda each: _count(each.weak)),
        ("proved" if optimising else "decided", True, lambda x: f"{_count(x.decided)}/{x.instances}"),
        ("missed", not optimising, lambda each: _count(each.missed)),
        ("refused", some("refused"), lambda each: _count(each.refused)),
        ("failed", some("failed"), lambda each: _count(each.failed)),
        ("median s", True, lambda each: _figure(each.median_seconds, 2)),
        ("PAR-2 s", True, lambda each: f"{each.par2_seconds:.1f}"),
        ("peak MB", True, lambda each: f"{each.peak_mb:.0f}"),
        ("score", records[0].task != "count", lambda each: _figure(each.mean_score, 1)),
        ("decided by", some("decided_by"), _parts),
    ]
    shown = {heading: cell for heading, wanted, cell in columns if wanted}
    notes = [_PAR2]
    if optimising:
        notes = [
            "Best counts the instances on which no run has a better fill; a higher value is better.",
            *["Weak entries score under 50, and fewer of them comes before a higher total."]
            * ("weak" in shown),
            f"Times are to a proof of the optimum. {_PAR2}",
        ]
    gaps = {
        "median s": "half or more are undecided",
        "mean value": "no fill",
        "score": "no fill",
        "decided by": "the entrant does not say",
    }
    for heading, why in gaps.items():
        if heading in shown and any(shown[heading](each) == "-" for each in ranked):
            notes.append(f'"-" under {heading}: {why}.')
    rows = [[cell(each) for cell in shown.values()] for each in ranked]
    return Table(conditions(records), list(shown), rows, [*notes, *_missing(records)])


def _parts(standing: Standing) -> str:
    return ", ".join(f"{part} {_count(share)}" for part, share in standing.decided_by.items()) or "-"


def _missing(records: Sequence[Record]) -> Iterator[str]:
    instances = len({each.instance for each in records})
    for name, own in grouped(records, lambda each: each.entrant).items():
        if absent := instances - len({each.instance for each in own}):
            yield (
                f"{name} has no run on {absent} of the {instances} instances. Its figures leave those out, "
                "so it is listed after the entrants that ran more, whatever its times."
            )
        elif absent := instances * len({each.seed for each in own}) - len(own):
            yield f"{name} lacks {absent} of its seeds' runs; an instance counts by the runs that it has."


def _by_family(records: Sequence[Record]) -> Table:
    families, optimising = grouped(records, lambda each: each.family), records[0].task == "best"

    def cell(each: Standing) -> str:
        if optimising:
            return f"{_figure(each.mean_objective, 1)} ({_count(each.filled)}/{each.instances})"
        return f"{each.par2_seconds:.1f} ({_count(each.decided)}/{each.instances})"

    cells = [{each.entrant: cell(each) for each in standings(runs)} for runs in families.values()]
    rows = [[x.entrant, *(column.get(x.entrant, "not run") for column in cells)] for x in standings(records)]
    title = "Mean value (filled)" if optimising else "PAR-2 seconds (decided)"
    return Table(f"{title}, by family", ["entrant", *families], rows)


def _by_instance(records: Sequence[Record]) -> Table:
    entrants, task, rows = [each.entrant for each in standings(records)], records[0].task, []
    for instance, runs in grouped(records, lambda each: each.instance).items():
        cell = _value if task == "best" else _seconds
        cells = {name: cell(own) for name, own in grouped(runs, lambda each: each.entrant).items()}
        rows.append([instance, _answer(runs), *(cells.get(name, "not run") for name in entrants)])
    notes = ['"-": no answer within the limits.'] * any("-" in row for row in rows)
    if len(records) > len({(each.instance, each.entrant) for each in records}):
        average = "mean" if task == "best" else "median"
        notes.append(
            f"A figure is the {average} of the seeds that answered; (2/3) says that two of three did."
        )
    if task == "best":
        notes.append("A time is that of the proof that the value is optimal.")
    answer = {"count": "fills", "best": "best by"}.get(task, "verdict")
    title = f"{'Values' if task == 'best' else 'Seconds'}, by instance"
    return Table(title, ["instance", answer, *entrants], rows, notes)


def _answer(runs: list[Record]) -> str:
    if runs[0].task == "best":
        return str(runs[0].best_by)
    answers = (
        f"{x.count:,}" if x.task == "count" and x.count is not None else x.status
        for x in runs
        if x.status in VERDICTS
    )
    return " or ".join(sorted(set(answers))) or "unknown"


def _unanswered(runs: list[Record]) -> str:
    return next((each.status for each in runs if each.status != "unknown"), "-")


def _share(some: list[Record], runs: list[Record]) -> str:
    return f" ({len(some)}/{len(runs)})" if len(some) < len(runs) else ""


def _seconds(runs: list[Record]) -> str:
    if not (decided := [each for each in runs if each.decided]):
        return _unanswered(runs)
    parts = "/".join(sorted({each.decided_by for each in decided if each.decided_by}))
    return f"{parts} {median(each.seconds for each in decided):.2f}".lstrip() + _share(decided, runs)


def _value(runs: list[Record]) -> str:
    if not (filled := [each for each in runs if each.merit]):
        return _unanswered(runs)
    if len({each.merit for each in filled}) == 1:
        text = value_text(filled[0])
    else:
        weak = fmean(each.weak or 0 for each in filled)
        text = f"{fmean(each.merit[-1] for each in filled):.1f}" + (f" ({_count(weak)} weak)" if weak else "")
    if all(each.optimal for each in filled):
        text += f" in {median(each.seconds for each in filled):.2f} s"
    return text + _share(filled, runs)
