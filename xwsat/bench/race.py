"""Runs every entrant on every instance, and judges what each one claims."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import fmean

from xwsat.bench import probes
from xwsat.bench.entrant import Claim, Entrant
from xwsat.bench.instance import Instance
from xwsat.bench.job import Execution, Limits
from xwsat.bench.pools import Pool
from xwsat.bench.record import Record
from xwsat.bench.suite import Suite
from xwsat.errors import InputError
from xwsat.formats.grid_text import grid_rows, parse_grid
from xwsat.oracle.verifier import verify
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.problem import Problem


@dataclass(frozen=True)
class Run:
    key: str
    instance: Instance
    entrant: Entrant
    seed: int
    task: str
    limits: Limits

    def labelled(self, record: Record) -> Record:
        """A stored record with the suite's present known answer, which is no part of its key."""
        answer = self.instance.answer
        status, count = (answer.status, answer.count) if answer else (None, None)
        return replace(record, known_status=status, known_count=count)


def runs_of(suite: Suite, instances: Sequence[Instance], entrants: Sequence[Entrant]) -> list[Run]:
    """An instance at a time, so that a change in the machine's load falls on all entrants alike."""
    runs, identities, limits = [], [each.identity() for each in entrants], suite.limits
    for instance in instances:
        for entrant, identity in zip(entrants, identities, strict=True):
            for seed in dict.fromkeys(suite.seeds) if entrant.seeded else [0]:
                parts = (instance.name, instance.digest, entrant.name, identity, seed, suite.task, limits)
                key = hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
                runs.append(Run(key, instance, entrant, seed, suite.task, limits))
    return runs


def race(runs: Sequence[Run], pool: Pool, tick: Callable[[], None] = lambda: None) -> Iterator[Record]:
    """The records, as runs end. Judging happens before a core is used again, so it slows no other run."""
    waiting = deque(runs)
    running: dict[Future[Execution], Run] = {}
    while waiting or running:
        busy = sum(each.entrant.cores for each in running.values())
        if waiting and (not running or busy + waiting[0].entrant.cores <= pool.cores):
            run = waiting.popleft()
            if refusal := run.entrant.refusal(run.instance, run.task):
                yield _record(run, Claim("refused", note=refusal), Execution(versions={}))
            else:
                job = run.entrant.job(run.instance, run.task, run.seed, run.limits)
                running[pool.submit(job, run.limits)] = run
        else:
            for future in wait(running, 0.5, FIRST_COMPLETED).done:
                yield _judged(running.pop(future), future.result())
            tick()


def _judged(run: Run, ran: Execution) -> Record:
    problem, limits = run.instance.problem, run.limits
    if ran.stopped:
        claim = Claim("unknown", note=f"{ran.stopped} limit")
    else:
        claim = run.entrant.claim(run.instance, run.task, ran)
    record = _record(run, claim, ran)
    if claim.status == "filled" and run.task == "fill":
        record = _verified(record, problem)
    # The monitor samples, so a run may pass a limit unseen.
    if record.decided and (record.seconds > limits.timeout or record.peak_mb > limits.megabytes):
        limit = "time" if record.seconds > limits.timeout else "memory"
        record = replace(
            record, status="unknown", note=f"{limit} limit", count=None, mean_score=None, grid=[]
        )
    if run.entrant.mode:
        patience = min(ran.wall_seconds, 5 * probes.TRACE_SECONDS) + probes.TRACE_SECONDS
        record = replace(record, depths=probes.depths(problem, run.entrant.mode, patience))
    return record


def _verified(record: Record, problem: Problem) -> Record:
    letters = problem.words.alphabet + "".join(problem.requirements.theme_words)
    letters += "".join(cell.letters for _, cell in problem.grid.cells())
    try:
        filled = parse_grid("\n".join(record.grid), source="its fill", keep_letters="".join(set(letters)))
    except InputError as error:
        return replace(record, status="wrong", note=str(error))
    if faults := verify(problem, filled):
        return replace(record, status="wrong", note="; ".join(faults[:3]))
    given = {word for slot in problem.grid.slots if (word := problem.grid.typed(slot))}
    entries = Fill.of(replace(filled, wrap=problem.grid.wrap), problem.words).entries
    scores = [each.score for each in entries if each.score is not None and each.word not in given]
    return replace(record, grid=grid_rows(filled), mean_score=round(fmean(scores), 3) if scores else None)


@lru_cache(maxsize=64)
def _facts(instance: Instance) -> tuple[int, float | None]:
    return instance.word_lines().count(b"\n"), probes.propagated_share(instance.problem)


def _record(run: Run, claim: Claim, ran: Execution) -> Record:
    instance, limits = run.instance, run.limits
    words, propagated = _facts(instance)
    record = Record(
        key=run.key,
        instance=instance.name,
        family=instance.family,
        entrant=run.entrant.name,
        seed=run.seed,
        task=run.task,
        status=claim.status,
        note=claim.note,
        count=0 if claim.status == "unfillable" else claim.count,
        wall_seconds=round(ran.wall_seconds, 4),
        cpu_seconds=round(ran.cpu_seconds, 4),
        peak_mb=round(ran.peak_mb, 1),
        timeout=limits.timeout,
        clock=limits.clock,
        memory_mb=limits.megabytes,
        digest=instance.digest,
        cells=len(instance.problem.region),
        words=words,
        propagated=propagated and round(propagated, 4),
        stats=dict(claim.stats),
        versions=dict(ran.versions),
        grid=claim.rows or [],
    )
    return run.labelled(record)
