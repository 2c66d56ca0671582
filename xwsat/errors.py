"""The ways in which xwsat fails. A verdict, "unfillable" included, is never one of them."""

import warnings


class InputError(ValueError):
    """A file, option or argument cannot be used. The message names the file, the line and the cause."""


class SolverError(RuntimeError):
    """A solver crashed, ran out of memory, or gave an answer that the verifier rejects."""


class InputWarning(UserWarning):
    """Part of an input was skipped, or a format cannot hold part of an output."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)
