"""The `xwsat` command: finds a subcommand, and turns failures into messages and exit codes."""

import atexit
import errno
import gc
import json
import os
import signal
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from xwsat import __version__
from xwsat.cli.deadline import OutOfTime
from xwsat.errors import InputError, InputWarning, SolverError

_COMMANDS = Path(__file__).with_name("commands")


class _Commands(click.Group):
    """Imports a command only when it is run, because start-up is much of an easy fill's time."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in _COMMANDS.glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"xwsat.cli.commands.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("always", InputWarning)
            warnings.showwarning = _show_warning
            try:
                return super().invoke(ctx)
            except InputError as error:
                message, code = f"error: {error}", 2
            except SolverError as error:
                message, code = f"error: {error}", 1
            except MemoryError:
                message, code = "error: out of memory", 1
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                    raise  # click ends quietly at a broken pipe
                message, code = f"error: {error.strerror}", 1
            except OutOfTime as late:
                click.echo(json.dumps(late.keys) if late.as_json else "unknown: undecided at the time limit")
                message, code = "time ran out while the input was being read or compiled", 3
            except KeyboardInterrupt:
                message, code = "interrupted", 130
        click.echo(message, err=True)
        sys.exit(code)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(f"warning: {message}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="xwsat")
def xwsat() -> None:
    """Fill crossword grids with SAT and CP-SAT solvers, or prove that they cannot be filled."""


def _open_closed_streams() -> None:
    """As after `>&-`. A worker's socket would otherwise take the number, and get what a solver prints."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, stream := Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
            os.set_inheritable(stream.fileno(), True)


def main() -> None:
    _open_closed_streams()
    # Nothing here multiplies matrices, and a BLAS thread pool slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if the caller ignores it, exit codes are lost
    # Imports and clauses make many objects and few cycles. Collecting often, and at exit, only costs time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    xwsat(prog_name="xwsat")
