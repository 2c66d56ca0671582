"""The options that say how to search, and for how long."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click
from click import Choice, FloatRange, IntRange

from xwsat import files
from xwsat.cli.bundle import bundle
from xwsat.cli.headings import Heading
from xwsat.cli.progress import note
from xwsat.cli.run import Run
from xwsat.errors import ErrorKind, InputError
from xwsat.settings import BACKENDS, MAX_JOBS, MODES, Settings

_SETTINGS = (
    Heading.SEARCH.option(
        "--jobs", type=IntRange(1, MAX_JOBS), metavar="N", help="Cores to use.  [default: all]"
    ),
    Heading.SEARCH.option(
        "--seed", type=IntRange(0), default=0, metavar="N", help="Another seed gives another fill."
    ),
    Heading.SOLVER.option(
        "--backend", type=Choice(BACKENDS), default="auto", help="Which kind of solver searches."
    ),
    Heading.SOLVER.option(
        "--encoding", metavar="NAME_OR_FILE", help="A recipe; `xwsat encodings` lists them."
    ),
    Heading.SOLVER.option(
        "--solver", metavar="NAME", help="A PySAT solver, or the path of a SAT solver's binary."
    ),
    Heading.SOLVER.option(
        "--shortlist/--no-shortlist", default=None, help="Try each slot's likeliest words first."
    ),
    Heading.SOLVER.option(
        "--presolve/--no-presolve", default=None, help="Narrow the slots' words before any solver starts."
    ),
    Heading.SOLVER.option("--split/--no-split", default=None, help="Split the whole problem into cubes."),
    Heading.SOLVER.option(
        "--mode", type=Choice(MODES), default="words", help="How the reference backend searches."
    ),
    Heading.SOLVER.option(
        "--trace", is_flag=True, help="Print the reference backend's placements and retreats."
    ),
)
_LONG_RUN_SETTINGS = (
    Heading.SEARCH.option(
        "--checkpoint", metavar="FILE", help="Keep the search's state here, and resume from it."
    ),
    Heading.SEARCH.option(
        "--scheduler", metavar="tcp://HOST:PORT", help="Send the cubes to this Dask cluster."
    ),
)
_TIMEOUT = Heading.SEARCH.option(
    "--timeout", type=FloatRange(0), metavar="SECONDS", help="Give up after this long."
)


def _settings(trace: bool, **values: Any) -> Settings:
    if values.get("checkpoint"):
        _prepare_checkpoint(values["checkpoint"])
    return Settings(trace=note if trace else None, **values)


def _prepare_checkpoint(path: str) -> None:
    """A checkpoint is read and written back. If the path names another input, reading it refuses it."""
    output = click.get_current_context().params.get("path")
    if output and files.same_file(path, output):
        raise InputError(f"{output} cannot hold both the checkpoint and the fill", ErrorKind.WOULD_LOSE)
    files.allow_replacing(path)


settings_options = bundle("settings", _settings, *_SETTINGS)
# For the commands that are one complete search, which can be stored or shared out.
long_run_options = bundle("settings", _settings, *_SETTINGS, *_LONG_RUN_SETTINGS)


def run_option(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --timeout, and passes the command its `run`, which lasts as long as the command does."""

    @wraps(command)
    def running(run: Run, **values: Any) -> Any:
        with run:
            return command(run=run, **values)

    return bundle("run", Run, _TIMEOUT)(running)
