import math
import sys
from dataclasses import asdict, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import click
from click import Choice, IntRange, Option

from xwsat import files
from xwsat.bench.entrant import TASKS
from xwsat.bench.job import CLOCKS
from xwsat.bench.peers import PEERS
from xwsat.bench.pools import cluster_pool, local_pool
from xwsat.bench.race import Run, race, runs_of
from xwsat.bench.record import Record, journal, read_records
from xwsat.bench.report import check_report, write_report
from xwsat.bench.standings import conditions, disagreements, plain_text, printable, standings, tables
from xwsat.bench.suite import Group, Suite, entrants_of, instances_of, read_suite
from xwsat.cli.bundle import bundle
from xwsat.cli.output import json_option, note, print_json
from xwsat.cli.progress import clear_progress, open_watch
from xwsat.errors import InputError
from xwsat.search.settings import BACKENDS, MODES

Tables = list[dict[str, Any]]


def _entrant_tables(**chosen: tuple[Any, ...]) -> Tables:
    """The [[entrants]] tables that the options stand for."""
    backends, recipes, solvers, modes = (
        list(chosen[key]) for key in ("backend", "encoding", "solver", "mode")
    )
    shared = {"jobs": list(chosen["entrant_jobs"])}
    searching = [each for each in backends if each != "reference"]
    if not (searching or recipes) and (solvers or shared["jobs"]):
        searching = ["auto"]
    tables: Tables = [
        shared | {"backend": each, "solver": [] if each == "cpsat" or recipes else solvers}
        for each in searching
    ]
    if recipes:
        tables.append(shared | {"encoding": recipes, "solver": solvers})
    elif solvers and searching == ["cpsat"]:
        raise InputError("--solver names SAT solvers, which --backend cpsat cannot use")
    if modes or "reference" in backends:
        tables.append({"backend": "reference", "mode": modes})
    return tables + [{key: each} for key in ("peer", "command") for each in chosen[key]]


_entrant_options = bundle(
    "entrants",
    _entrant_tables,
    Option(["--backend"], multiple=True, type=Choice(BACKENDS), help="Enter xwsat's own search on this."),
    Option(["--encoding"], multiple=True, metavar="NAME_OR_FILE", help="Enter this recipe, as written."),
    Option(["--solver"], multiple=True, metavar="NAME", help="Run each recipe on this solver."),
    Option(["--entrant-jobs"], multiple=True, type=IntRange(1, 1024), metavar="N", help="Cores for one run."),
    Option(
        ["--mode"], multiple=True, type=Choice(MODES), help="Enter this mode of the reference backtracker."
    ),
    Option(["--peer"], multiple=True, type=Choice(list(PEERS)), help="Enter this filler, from the PATH."),
    Option(["--command"], multiple=True, metavar="TEMPLATE", help="Enter a program: 'fill {grid} {words}'."),
)
_change_options = bundle(
    "changes",
    lambda **values: {key: value for key, value in values.items() if value not in (None, ())},
    Option(["--words"], multiple=True, metavar="FILE", help="A word list for the grids."),
    Option(["--min-score"], type=float, metavar="N", help="Use no word that scores less."),
    Option(["--data"], type=Path, metavar="DIR", help="Where a suite's grids and lists are."),
    Option(["--match"], multiple=True, metavar="PATTERN", help="Only instances named so: 'lattice/*'."),
    Option(["--task"], type=Choice(TASKS), help="What each run does.  [default: fill]"),
    Option(["--seed", "seeds"], multiple=True, type=IntRange(0), metavar="N", help="Run with this seed."),
    Option(
        ["--timeout"], type=float, metavar="SECONDS", help="Give up a run after this long.  [default: 10]"
    ),
    Option(["--clock"], type=Choice(CLOCKS), help="The time that limits and tables go by.  [default: wall]"),
    Option(
        ["--memory", "megabytes"], type=float, metavar="MB", help="A run's memory limit.  [default: 4096]"
    ),
)


@click.command("compare")
@click.argument("sources", metavar="[SUITE | GRID... | RESULTS.jsonl...]", nargs=-1)
@_entrant_options
@_change_options
@click.option("--jobs", type=IntRange(1, 1024), metavar="N", help="Cores to use.  [default: all]")
@click.option("--scheduler", metavar="tcp://HOST:PORT", help="Send the runs to this Dask cluster.")
@click.option("--results", type=Path, metavar="FILE", help="Append each run here, and resume from it.")
@click.option(
    "-o",
    "--output",
    multiple=True,
    type=Path,
    metavar="FILE",
    help="Write .csv, .html, or a cactus .svg or .png.",
)
@json_option
def command(
    sources: tuple[str, ...],
    entrants: Tables,
    changes: dict[str, Any],
    jobs: int | None,
    scheduler: str | None,
    results: Path | None,
    output: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Race encodings, solvers and other fillers, and check that they agree.

    With no argument, runs a one-minute suite of xwsat's own problems. Options override a suite file, and
    those that name entrants, seeds, lists or outputs can be repeated. Stored results are shown, not run.
    """
    for path in output:
        check_report(path)
        if results and path.resolve() == results.resolve():
            raise InputError(f"{path} cannot hold both the results and a report")
    patterns = changes.pop("match", ("*",))
    if sources and all(each.lower().endswith(".jsonl") for each in sources):
        if entrants or changes or results or scheduler:
            raise InputError("stored results are only shown: use --match, -o and --json with them")
        title, records = Path(sources[0]).stem, _stored(sources, patterns)
    else:
        suite = _suite(sources, entrants, changes)
        field = entrants_of(suite)
        instances = [each for each in instances_of(suite) if _matches(each.name, patterns)]
        if not instances:
            raise InputError(f"no instance matches {' or '.join(patterns)}; names are FAMILY/GRID")
        title, records = suite.title, _race(runs_of(suite, instances, field), results, jobs, scheduler)
    faults = disagreements(records)
    if as_json:
        summary = [asdict(each) for each in standings(records)]
        print_json({"standings": summary, "disagreements": faults, "runs": list(map(asdict, records))})
    else:
        clear_progress()
        click.echo("\n\n".join(map(plain_text, tables(records))))
    for fault in faults:
        note(printable(f"DISAGREEMENT {fault}"))
    for path in output:
        write_report(records, title, path)
    sys.exit(1 if faults else 0)


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _stored(sources: tuple[str, ...], patterns: tuple[str, ...]) -> list[Record]:
    """The last record of each run."""
    stored = (each for source in sources for each in read_records(Path(source)))
    latest = {(each.instance, each.entrant, each.seed): each for each in stored}
    if not (records := [each for each in latest.values() if _matches(each.instance, patterns)]):
        raise InputError(f"{', '.join(sources)}: no results match")
    if len({conditions([each]) for each in records}) > 1:
        raise InputError("these runs differ in task or limits: name the suite, and the file with --results")
    if len({(each.instance, each.digest) for each in records}) > len({each.instance for each in records}):
        raise InputError(
            "an instance changed between these runs: name the suite, and the file with --results"
        )
    return records


def _suite(sources: tuple[str, ...], entrants: Tables, changes: dict[str, Any]) -> Suite:
    sources = sources or (str(files.shipped("instances") / "quick.toml"),)
    if len(sources) == 1 and sources[0] in ("quick", "encodings") and not Path(sources[0]).is_file():
        sources = (str(files.shipped("instances") / f"{sources[0]}.toml"),)
    suites = [
        read_suite(Path(each)) for each in sources if each.lower().endswith(".toml") and Path(each).is_file()
    ]
    if any(suites) and len(sources) > 1:
        raise InputError("name one suite file, or else grids and problem files")
    suite = next(filter(None, suites), None) or Suite(title="xwsat compare", groups=[Group(grids=sources)])
    if not math.isfinite(changes.get("min_score", 0)):
        raise InputError(f"--min-score takes a number, not {changes['min_score']}")
    if "words" in changes:
        changes["words"] = [str(Path(x).absolute()) if Path(x).exists() else x for x in changes["words"]]
    if lexicon := {key: changes.pop(key) for key in ("words", "min_score") if key in changes}:
        changes["groups"] = [replace(group, answer=None, **lexicon) for group in suite.groups]
    if entrants:
        changes |= {"entrants": entrants, "source": None}
    limits = {key: changes.pop(key) for key in vars(suite.limits) if key in changes}
    return replace(suite, limits=replace(suite.limits, **limits), **changes)


def _race(runs: list[Run], results: Path | None, jobs: int | None, scheduler: str | None) -> list[Record]:
    watch = open_watch(None)
    with journal(results) as (stored, keep):
        known = {each.key: each for each in stored if each.status != "error"}  # a crash is tried again
        done = {run.key: run.labelled(known[run.key]) for run in runs if run.key in known}
        if stored:
            note(f"{len(done)} of the {len(runs)} runs are already in {results}")

        def tick() -> None:
            watch.report(f"{len(done)} of {len(runs)} runs", len(done) / len(runs))

        if waiting := [run for run in runs if run.key not in done]:
            with cluster_pool(scheduler, jobs) if scheduler else local_pool(jobs) as pool:
                for record in race(waiting, pool, tick):
                    keep(record)
                    done[record.key] = record
                    if not sys.stderr.isatty() or record.status in ("error", "wrong"):
                        note(printable(f"[{len(done)}/{len(runs)}] {_line(record)}"))
    return [done[run.key] for run in runs]


def _line(record: Record) -> str:
    outcome = f"{record.status} ({record.note})" if record.note else record.status
    return f"{record.instance}, {record.entrant}: {outcome}, {record.seconds:.2f} s"
