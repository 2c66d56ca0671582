import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from click import Choice, IntRange, Option

from xwsat import files
from xwsat.bench.comparison import Comparison, compare
from xwsat.bench.entrant import TASKS
from xwsat.bench.invocation import CLOCKS
from xwsat.bench.peers import PEERS
from xwsat.bench.record import Record
from xwsat.bench.report import PLOTS, check_report
from xwsat.bench.suite import MEASURES
from xwsat.bench.tables import SHOWN
from xwsat.bench.text import printable
from xwsat.cli import exit_codes
from xwsat.cli.bundle import bundle
from xwsat.cli.output import json_option, print_json, print_text
from xwsat.cli.progress import note
from xwsat.cli.run import Run
from xwsat.errors import InputError
from xwsat.settings import BACKENDS, MAX_JOBS, MODES

EntrantTable = dict[str, Any]  # like an [[entrants]] table of a suite file
Names = tuple[str, ...]


def _entrant_tables(
    *,
    backend: Names,
    encoding: Names,
    solver: Names,
    install: Names,
    entrant_jobs: tuple[int, ...],
    presolve: bool | None,
    allow_dupes: bool,
    mode: Names,
    peer: Names,
    command: Names,
) -> list[EntrantTable]:
    """The tables that the options stand for; none if the suite's own entrants are to run."""
    searches = [each for each in backend if each != "reference"]
    needs_a_search = solver or entrant_jobs or allow_dupes or presolve is not None or install
    if needs_a_search and not (searches or encoding):
        searches = ["auto"]
    own = _own_tables(searches, encoding, solver)
    common: EntrantTable = {"jobs": list(entrant_jobs), "allow_dupes": allow_dupes}
    if presolve is not None:
        common["presolve"] = presolve
    of_this_install = [table | common for table in own]
    of_other_installs = [table | {"install": folder} for folder in install for table in of_this_install]
    tables = of_this_install + of_other_installs
    if mode or "reference" in backend:
        tables.append({"backend": "reference", "mode": list(mode)})
    tables += [{"peer": name} for name in peer]
    tables += [{"command": template} for template in command]
    return tables


def _own_tables(searches: list[str], recipes: Names, solvers: Names) -> list[EntrantTable]:
    """The solvers go to the recipes; with no recipe, to the searches that can use a SAT solver."""
    if recipes:
        tables: list[EntrantTable] = [{"backend": each} for each in searches]
        return [*tables, {"encoding": list(recipes), "solver": list(solvers)}]
    if solvers and searches == ["cpsat"]:
        raise InputError("--solver names SAT solvers, which --backend cpsat cannot use")
    return [{"backend": each, "solver": [] if each == "cpsat" else list(solvers)} for each in searches]


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, ())}


_CORES = IntRange(1, MAX_JOBS)
_entrant_options = bundle(
    "entrants",
    _entrant_tables,
    Option(["--backend"], multiple=True, type=Choice(BACKENDS), help="Enter xwsat's own search on this."),
    Option(["--encoding"], multiple=True, metavar="NAME_OR_FILE", help="Enter this recipe, as written."),
    Option(["--solver"], multiple=True, metavar="NAME", help="Run each recipe on this solver."),
    Option(
        ["--install"],
        multiple=True,
        metavar="DIR",
        help="Also run those with the xwsat in this checkout or virtual environment.",
    ),
    Option(["--entrant-jobs"], multiple=True, type=_CORES, metavar="N", help="Cores for one run."),
    Option(["--presolve/--no-presolve"], default=None, help="Run arc consistency before the encoding."),
    Option(["--allow-dupes"], is_flag=True, help="Spare xwsat's search the work of avoiding dupes."),
    Option(
        ["--mode"], multiple=True, type=Choice(MODES), help="Enter this mode of the reference backtracker."
    ),
    Option(["--peer"], multiple=True, type=Choice(list(PEERS)), help="Enter this filler, from the PATH."),
    Option(["--command"], multiple=True, metavar="TEMPLATE", help="Enter a program: 'fill {grid} {words}'."),
)
_suite_options = bundle(
    "changes",
    _given,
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
@_suite_options
@click.option("--jobs", type=_CORES, metavar="N", help="Cores to use.  [default: all]")
@click.option("--scheduler", metavar="tcp://HOST:PORT", help="Send the runs to this Dask cluster.")
@click.option("--results", type=Path, metavar="FILE", help="Append each run here, and resume from it.")
@click.option("--show", multiple=True, type=Choice(SHOWN), help="Add a table of this, by instance.")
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
    sources: Names,
    entrants: list[EntrantTable],
    changes: dict[str, Any],
    jobs: int | None,
    scheduler: str | None,
    results: Path | None,
    show: Names,
    output: tuple[Path, ...],
    plot: str | None,
    as_json: bool,
) -> None:
    """Race encodings, solvers and other fillers, and check that they agree.

    With no argument, runs a one-minute suite of xwsat's own problems. Options override a suite file, and
    those that name entrants, seeds, lists or outputs can be repeated. Stored results are shown, not run.
    Ctrl-C gives the tables of the runs that have ended.
    """
    for path in output:
        check_report(path)
        if results and files.same_file(path, results):
            raise InputError(f"{path} cannot hold both the results and a report")
    with Run(None) as run:  # --timeout limits each entrant's run, and not the command
        comparison = run.search(
            lambda watch: compare(
                sources,
                entrants,
                watch,
                jobs=jobs,
                scheduler=scheduler,
                results=results,
                show=show,
                on_run=_tell,
                on_resume=lambda done, runs: note(f"{done} of the {runs} runs are already in {results}"),
                **changes,
            )
        )
        _print(comparison, as_json)
        for path in output:
            comparison.write(path, plot)
        sys.exit(exit_codes.FAILED if comparison.disagreements else exit_codes.DONE)


def _print(comparison: Comparison, as_json: bool) -> None:
    if as_json:
        print_json(
            {
                "standings": [asdict(each) for each in comparison.standings],
                "disagreements": comparison.disagreements,
                "runs": [asdict(each) for each in comparison.runs],
            }
        )
    else:
        print_text(str(comparison))
    for fault in comparison.disagreements:
        note(printable(f"DISAGREEMENT {fault}"))


def _tell(record: Record, done: int, runs: int) -> None:
    if sys.stderr.isatty() and record.status not in ("error", "wrong"):
        return  # the progress bar is enough
    outcome = f"{record.status} ({record.note})" if record.note else record.status
    if record.merit:
        outcome += f", {record.value_text}"
    if record.optimal:
        outcome += ", optimal"
    note(printable(f"[{done}/{runs}] {record.instance}, {record.entrant}: {outcome}, {record.seconds:.2f} s"))
