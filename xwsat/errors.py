"""The ways in which xwsat fails or warns. A verdict, "unfillable" included, is never one of them.

Each error and warning has a `kind`, so that no program needs to read its wording.
"""

import warnings
from collections.abc import Collection
from enum import StrEnum
from itertools import islice


class ErrorKind(StrEnum):
    INVALID = "invalid"  # a file's content, an option or an argument
    FILE = "file"  # a file cannot be opened or written
    WOULD_LOSE = "would-lose"  # writing would destroy an input, or a part of the file that is replaced


class WarningKind(StrEnum):
    SKIPPED = "skipped"  # a part of the input, or an option, is not used
    READ_AS = "read-as"  # the input can be read in more than one way
    LOST = "lost"  # the output cannot hold a part of the puzzle
    FLAW = "flaw"  # the puzzle has something that an editor would flag
    ADVICE = "advice"  # other options would suit the request better
    DEGRADED = "degraded"  # a cache, a service or the kernels failed, and the work goes on without


class InputError(ValueError):
    """A file, option or argument cannot be used. The message names the file, the line and the cause."""

    def __init__(self, message: str, kind: ErrorKind = ErrorKind.INVALID) -> None:
        super().__init__(message)
        self.kind = kind


def missing_extra(need: str, extra: str) -> InputError:
    """The error for a feature whose packages are optional. xwsat is installed from a clone, never by name."""
    return InputError(f"{need}: in xwsat's source folder, run pip install '.[{extra}]'")


def cannot_write(path: object, error: OSError) -> InputError:
    return InputError(f"cannot write {path}: {error.strerror}", ErrorKind.FILE)


class InputAtRisk(Exception):
    """An output is one of the command's inputs. `files.protecting_inputs` makes an InputError of it.

    Until then it is no InputError, so that a reader which skips a folder's bad files does not skip this too.
    """


class SolverError(RuntimeError):
    """A solver crashed, ran out of memory, or gave an answer that the verifier rejects."""


class UnsoundPlugin(SolverError):
    """A plug-in's encoding has a solution that breaks a rule."""

    def __init__(self, plugin: str, rule: str) -> None:
        super().__init__(plugin, rule)
        self.plugin = plugin
        self.rule = rule

    def __str__(self) -> str:
        return (
            f'the plug-in {self.plugin} is at fault: it admits a solution that breaks "{self.rule}"; '
            "`xwsat crosscheck --encoding` with its recipe looks for a small example"
        )


class InputWarning(UserWarning):
    """The work goes on, but there is something that the user should know."""

    def __init__(self, message: str, kind: WarningKind = WarningKind.SKIPPED) -> None:
        super().__init__(message)
        self.kind = kind


def warn(message: str, kind: WarningKind) -> None:
    warnings.warn(InputWarning(message, kind), stacklevel=2)


def some_of(names: Collection[str], most: int = 20, separator: str = ", ") -> str:
    """Such as `CAT, COW and 7 more`, for a message."""
    shown = separator.join(islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
