import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from click import Choice, IntRange, Option

from xwsat.bench.comparison import compare
from xwsat.bench.entrant import TASKS
from xwsat.bench.job import CLOCKS
from xwsat.bench.peers import PEERS
from xwsat.bench.record import Record
from xwsat.bench.report import PLOTS, check_report
from xwsat.bench.standings import value_text
from xwsat.bench.suite import MEASURES
from xwsat.bench.text import printable
from xwsat.cli.bundle import bundle
from xwsat.cli.output import json_option, note, print_json
from xwsat.cli.progress import clear_progress, open_watch
from xwsat.errors import InputError
from xwsat.settings import BACKENDS, MODES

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
    Option(["--theme"], metavar="FILE", help="Theme words, which any slot may take."),
    Option(["--data"], type=Path, metavar="DIR", help="Where a suite's grids and lists are."),
    Option(["--match"], multiple=True, metavar="PATTERN", help="Only instances named so: 'lattice/*'."),
    Option(["--task"], type=Choice(TASKS), help="What each run does.  [default: fill]"),
    Option(["--best-by"], type=Choice(MEASURES), help="Race for the best fill by this measure."),
    Option(["--seed", "seeds"], multiple=True, type=IntRange(0), metavar="N", help="Run with this seed."),
    Option(
        ["--timeout"], type=float, metavar="SECONDS", help="Give up a run after this long.  [default: 10]"
    ),
    Option(["--clock"], type=Choice(CLOCKS), help="The time that limits and tables go by.  [default: wall]"),
    Option(["--memory"], type=float, metavar="MB", help="A run's memory limit.  [default: 4096]"),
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
    help="Write .html, .csv, .tex, or a plot: .svg, .png or .pdf.",
)
@click.option("--plot", type=Choice(PLOTS), help="The figure in a picture.  [default: cactus, or values]")
@json_option
def command(
    sources: tuple[str, ...],
    entrants: Tables,
    changes: dict[str, Any],
    jobs: int | None,
    scheduler: str | None,
    results: Path | None,
    output: tuple[Path, ...],
    plot: str | None,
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
    found = compare(
        sources,
        entrants,
        open_watch(None),
        jobs=jobs,
        scheduler=scheduler,
        results=results,
        on_run=_tell,
        on_resume=lambda done, runs: note(f"{done} of the {runs} runs are already in {results}"),
        **changes,
    )
    if as_json:
        summary, runs = list(map(asdict, found.standings)), list(map(asdict, found.runs))
        print_json({"standings": summary, "disagreements": found.disagreements, "runs": runs})
    else:
        clear_progress()
        click.echo(found)
    for fault in found.disagreements:
        note(printable(f"DISAGREEMENT {fault}"))
    for path in output:
        found.write(path, plot)
    sys.exit(1 if found.disagreements else 0)


def _tell(record: Record, done: int, runs: int) -> None:
    if sys.stderr.isatty() and record.status not in ("error", "wrong"):
        return  # the progress bar is enough
    outcome = f"{record.status} ({record.note})" if record.note else record.status
    if record.merit:
        outcome += f", {value_text(record)}" + ", optimal" * record.optimal
    note(printable(f"[{done}/{runs}] {record.instance}, {record.entrant}: {outcome}, {record.seconds:.2f} s"))
