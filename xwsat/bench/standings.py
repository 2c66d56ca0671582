"""What the records add up to: each entrant's figures, and any disagreement."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median

from xwsat.bench.record import VERDICTS, Record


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
    decided_by: dict[str, float] = field(default_factory=dict)  # instances, for each part of the search
    # These are of the task `best`.
    filled: float | None = None
    best: float | None = None  # instances on which no run has a better fill
    mean_objective: float | None = None  # of its fills, if they have one measure
    weak: float | None = None  # entries under 50, in all its fills


def grouped(records: Iterable[Record], by: Callable[[Record], str]) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(by(record), []).append(record)
    return groups


def standings(records: Sequence[Record]) -> list[Standing]:
    """Best first. An entrant that has yet to run some instances comes after those that have run them all."""
    solved = {each.instance for each in records if each.decided}
    instances = grouped(records, lambda each: each.instance)
    best = {name: max(each.merit for each in runs) for name, runs in instances.items()}
    found = [_standing(own, solved, best) for own in grouped(records, lambda each: each.entrant).values()]
    return sorted(found, key=_rank)


def _rank(each: Standing) -> tuple[float, ...]:
    quality = each.filled, each.best, -(each.weak or 0), each.mean_objective
    return (-each.instances, *(-(figure or 0) for figure in quality), each.par2_seconds)


def _standing(own: list[Record], solved: set[str], best: dict[str, tuple[float, ...]]) -> Standing:
    seeds = Counter(each.instance for each in own)

    def total(value: Callable[[Record], float], runs: Iterable[Record] = own) -> float:
        return round(sum(value(each) / seeds[each.instance] for each in runs), 4)

    middle = median(each.seconds if each.decided else math.inf for each in own)
    scores = [each.mean_score for each in own if each.mean_score is not None]
    parts = grouped((each for each in own if each.decided and each.decided_by), lambda x: str(x.decided_by))
    shares = {part: total(bool, runs) for part, runs in parts.items()}
    optimising, measures = own[0].task == "best", {each.best_by for each in own}
    values = [each.objective for each in own if each.objective is not None]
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
        decided_by=dict(sorted(shares.items(), key=lambda item: -item[1])),
        filled=total(lambda each: bool(each.merit)) if optimising else None,
        best=total(lambda x: bool(x.merit) and x.merit == best[x.instance]) if optimising else None,
        mean_objective=round(fmean(values), 4) if values and len(measures) == 1 else None,
        weak=total(lambda each: each.weak or 0) if "score" in measures else None,
    )


def disagreements(records: Sequence[Record]) -> list[str]:
    """Each wrong fill, and each problem on which the entrants and the known answer are not all agreed."""
    found = [f"{x.instance}: {x.entrant} gave a wrong fill: {x.note}" for x in records if x.status == "wrong"]
    for runs in grouped(records, lambda each: each.digest).values():
        claims = [(each.entrant, each.status, each.count) for each in runs if each.status in VERDICTS]
        claims += [("the known answer", x.known_status, x.known_count) for x in runs if x.known_status]
        counts = {count for _, _, count in claims if count is not None}
        if len({status for _, status, _ in claims}) > 1 or len(counts) > 1:
            sides: dict[str, dict[str, None]] = {}
            for who, status, count in claims:
                sides.setdefault(f"{count} fills" if count else status, {})[who] = None
            found.append(
                f"{runs[0].instance}: " + "; ".join(f"{k}, by {', '.join(v)}" for k, v in sides.items())
            )
        for alike in grouped((each for each in runs if each.merit), lambda x: str(x.best_by)).values():
            found += dict.fromkeys(f"{alike[0].instance}: {each}" for each in _false_optima(alike))
    return found


def _false_optima(runs: list[Record]) -> Iterator[str]:
    """The claims of an optimum or a bound that a verified fill, or the known optimum, contradicts."""
    top = max(runs, key=lambda each: each.merit)
    found = f"{top.entrant} has a fill of {value_text(top)}"
    for run in runs:
        value, known = run.merit[-1], run.known_objective
        if run.optimal and run.merit < top.merit:
            yield f"{run.entrant} calls {value_text(run)} optimal, and {found}"
        elif run.bound is not None and _exceeds(top.merit[-1], run.bound):
            yield f"{run.entrant} gives a bound of {run.bound:.12g}, and {found}"
        # A total score may pass that of the optimum, by way of more weak entries.
        if known is not None and (
            not math.isclose(value, known) if run.optimal else _exceeds(value, known) and not run.weak
        ):
            kind = "an optimum" if run.optimal else "a fill"
            yield f"{run.entrant} has {kind} of {value_text(run)}, and the known optimum is {known:.12g}"


def _exceeds(value: float, bound: float) -> bool:
    return value > bound and not math.isclose(value, bound)


def value_text(record: Record) -> str:
    return f"{record.objective:.12g}" + (f" ({record.weak} weak)" if record.weak else "")
