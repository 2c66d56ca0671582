"""Reading a file is what protects it: a command cannot write over anything that it has read.

A command reserves its outputs before it reads, so the refusal comes when the file is read, before any long
work. Every write is checked too, so an output that nobody reserved is still refused, though later.

All this holds inside `protecting_inputs()`, which the command line opens round one command. Elsewhere, as in
the editor or a program that uses the API, these functions do nothing.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from xwsat.errors import ErrorKind, InputAtRisk, InputError
from xwsat.files.places import PathLike, real_path

STDIN = "-"


class _Identity(NamedTuple):
    """A file, by whatever name or link. Size and time tell it from a later file that reuses its inode."""

    device: int
    inode: int
    size: int
    modified: int


@dataclass
class _Ledger:
    """What the running command has read, and what it will write."""

    inputs: dict[_Identity, str] = field(default_factory=dict)  # with the name that each was read by
    outputs: list[str] = field(default_factory=list)
    replaceable: dict[_Identity, str] = field(default_factory=dict)


_ledger: _Ledger | None = None


@contextmanager
def protecting_inputs() -> Iterator[None]:
    global _ledger
    outer = _ledger
    _ledger = _Ledger()
    try:
        yield
    except InputAtRisk as refusal:
        raise InputError(str(refusal), ErrorKind.WOULD_LOSE) from None
    finally:
        _ledger = outer


def protect(path: PathLike) -> None:
    """Makes the file an input. `read_bytes` does so; call this for a file that is opened in another way."""
    if _ledger is None:
        return
    identity = _identity(path)
    if identity is None:
        return
    _ledger.inputs.setdefault(identity, os.fspath(path))
    for output in _ledger.outputs:
        check_not_an_input(output)


def allow_replacing(path: PathLike) -> None:
    """Lets the command write this input back in its own format, as with a puzzle that is refilled."""
    identity = _identity(path)
    if _ledger is not None and identity is not None:
        _ledger.replaceable[identity] = os.fspath(path)


def reserve(path: PathLike) -> None:
    """Says that the command will replace this file, or this folder and all that is in it.

    A folder is checked against what has been read so far, so reserve it after reading.
    """
    if _ledger is None or os.fspath(path) == STDIN:
        return
    check_not_an_input(path)
    for name in _ledger.inputs.values():
        if name != STDIN and real_path(path) in real_path(name).parents:
            raise InputAtRisk(f"cannot write {path}: this command reads {name} in it")
    if os.fspath(path) not in _ledger.outputs:
        _ledger.outputs.append(os.fspath(path))


def check_not_an_input(output: PathLike) -> None:
    if _ledger is None:
        return
    identity = _identity(output)
    if identity not in _ledger.inputs:
        return
    if identity in _ledger.replaceable and _same_format(_ledger.replaceable[identity], output):
        return
    message = f"cannot write {output}: this command reads it"
    name = _ledger.inputs[identity]
    if name == STDIN:
        message += " on stdin"
    elif name != os.fspath(output):
        message += f" as {name}"
    raise InputAtRisk(message)


def same_file(first: PathLike, second: PathLike) -> bool:
    """Whether two paths lead to one file, which need not exist yet."""
    identity = _identity(first)
    if identity is None:
        return real_path(first) == real_path(second)
    return identity == _identity(second)


def _same_format(source: str, output: PathLike) -> bool:
    """Through a link, one file can have two extensions. Stdin has none to compare."""
    return source == STDIN or Path(source).suffix.lower() == Path(output).suffix.lower()


def _identity(path: PathLike) -> _Identity | None:
    """None if there is no such file."""
    try:
        status = os.fstat(sys.stdin.fileno()) if os.fspath(path) == STDIN else Path(path).stat()
    except (OSError, ValueError):
        return None
    return _Identity(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns)
