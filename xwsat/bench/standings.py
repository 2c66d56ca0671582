"""What the records add up to: each entrant's figures, the tables that show them, and any disagreement."""

import csv
import io
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from statistics import fmean, median
from typing import NamedTuple

from xwsat.bench.record import Record


@dataclass(frozen=True)
class Standing:
    """With several seeds, each instance counts once, by the mean of its runs."""

    entrant: str
    instances: int
    decided: float
    missed: float  # of the rest, those that another entrant decided
    refused: float
    failed: float  # by an error or a wrong fill
    median_seconds: float | None  # over all instances, so None unless more than half are decided
    par2_seconds: float
    peak_mb: float
    mean_score: float | None


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def grouped(records: Iterable[Record], by: Callable[[Record], str]) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(by(record), []).append(record)
    return groups


def standings(records: Sequence[Record]) -> list[Standing]:
    """Best first. An entrant that has yet to run some instances comes after those that have run them all."""
    solved = {each.instance for each in records if each.decided}
    found = [_standing(own, solved) for own in grouped(records, lambda each: each.entrant).values()]
    return sorted(found, key=lambda each: (-each.instances, each.par2_seconds))


def _standing(own: list[Record], solved: set[str]) -> Standing:
    seeds = Counter(each.instance for each in own)

    def total(value: Callable[[Record], float]) -> float:
        return round(sum(value(each) / seeds[each.instance] for each in own), 4)

    middle = median(each.seconds if each.decided else math.inf for each in own)
    scores = [each.mean_score for each in own if each.mean_score is not None]
    return Standing(
        entrant=own[0].entrant,
        instances=len(seeds),
        decided=total(lambda each: each.decided),
        missed=total(lambda each: not each.decided and each.instance in solved),
        refused=total(lambda each: each.status == "refused"),
        failed=total(lambda each: each.status in ("error", "wrong")),
        median_seconds=round(middle, 4) if middle < math.inf else None,
        par2_seconds=total(lambda each: each.penalised),
        peak_mb=max(each.peak_mb for each in own),
        mean_score=round(fmean(scores), 2) if scores else None,
    )


def disagreements(records: Sequence[Record]) -> list[str]:
    """Each wrong fill, and each problem on which the entrants and the known answer are not all agreed."""
    found = [f"{x.instance}: {x.entrant} gave a wrong fill: {x.note}" for x in records if x.status == "wrong"]
    for runs in grouped(records, lambda each: each.digest).values():
        claims = [(each.entrant, each.status, each.count) for each in runs if each.decided]
        claims += [("the known answer", x.known_status, x.known_count) for x in runs if x.known_status]
        counts = {count for _, _, count in claims if count is not None}
        if len({status for _, status, _ in claims}) > 1 or len(counts) > 1:
            sides: dict[str, dict[str, None]] = {}
            for who, status, count in claims:
                sides.setdefault(f"{count} fills" if count else status, {})[who] = None
            found.append(
                f"{runs[0].instance}: " + "; ".join(f"{k}, by {', '.join(v)}" for k, v in sides.items())
            )
    return found


def conditions(records: Sequence[Record]) -> str:
    first, instances = records[0], len({each.instance for each in records})
    clock = "CPU" if first.clock == "cpu" else "wall"
    size = f"{instances} instance{'s' * (instances > 1)}"
    return f"{first.task}, {size}, {first.timeout:g} {clock} seconds and {first.memory_mb:g} MB a run"


def tables(records: Sequence[Record]) -> list[Table]:
    """The overall figures and, if there are several families, PAR-2 in each."""
    ranked = standings(records)
    columns: dict[str, Callable[[Standing], str]] = {
        "entrant": lambda each: each.entrant,
        "decided": lambda each: f"{_count(each.decided)}/{each.instances}",
        "missed": lambda each: _count(each.missed),
        "refused": lambda each: _count(each.refused),
        "failed": lambda each: _count(each.failed),
        "median s": lambda each: "-" if each.median_seconds is None else f"{each.median_seconds:.2f}",
        "PAR-2 s": lambda each: f"{each.par2_seconds:.1f}",
        "peak MB": lambda each: f"{each.peak_mb:.0f}",
        "score": lambda each: "-" if each.mean_score is None else f"{each.mean_score:.1f}",
    }
    for rare in ("refused", "failed"):
        if not any(getattr(each, rare) for each in ranked):
            del columns[rare]
    rows = [[show(each) for show in columns.values()] for each in ranked]
    found = [Table(conditions(records), list(columns), rows)]
    if len(families := grouped(records, lambda each: each.family)) > 1:
        cells = [
            {x.entrant: f"{x.par2_seconds:.1f} ({_count(x.decided)}/{x.instances})" for x in standings(runs)}
            for runs in families.values()
        ]
        rows = [[each.entrant, *(column.get(each.entrant, "-") for column in cells)] for each in ranked]
        found.append(Table("PAR-2 seconds (decided), by family", ["entrant", *families], rows))
    return found


def _count(number: float) -> str:
    return f"{round(number, 1):g}"


def plain_text(table: Table) -> str:
    lines = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligned = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in lines)
    return "\n".join([printable(table.title), *map("  ".join, aligned)])


def printable(text: str) -> str:
    """Names and programs' messages must not steer a terminal, or break an XML file."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def csv_text(records: Sequence[Record]) -> str:
    """A row for each run, with a column for each statistic and version."""
    plain = [each.name for each in fields(Record) if each.name not in ("stats", "versions", "grid", "depths")]
    rows = [
        {name: getattr(record, name) for name in plain}
        | {f"stats.{name}": value for name, value in record.stats.items()}
        | {f"versions.{name}": value for name, value in record.versions.items()}
        for record in records
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*plain, *sorted({name for row in rows for name in row} - set(plain))])
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    return text.getvalue()


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
