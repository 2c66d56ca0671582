"""Encodings from outside xwsat: a Python file beside a recipe, or an installed entry point.

Only `load_recipe` makes a plug-in, so nothing else that xwsat reads can name one. Its code runs when a
formula first needs it.
"""

import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from xwsat import files
from xwsat.errors import InputError, SolverError

MAX_SOURCE_BYTES = 1 << 20
_FLAGS = ("ROW_VARIABLES", "BINARY_LETTERS")


@dataclass(frozen=True)
class Plugin:
    """It carries a file's source, so every worker runs the same code, on any machine."""

    origin: str  # a file's path, or the module that an entry point names
    source: bytes | None = field(default=None, repr=False)  # None for an entry point

    @classmethod
    def of_file(cls, path: Path) -> "Plugin":
        return cls(str(path), files.read_bytes(path, MAX_SOURCE_BYTES))

    def code(self) -> bytes:
        """What changes when the encoding is edited."""
        if self.source is not None:
            return self.source
        path = _module(self).__file__
        return Path(path).read_bytes() if path else b""


@cache
def installed(backend: str, kind: str) -> dict[str, Plugin]:
    from importlib.metadata import entry_points  # reading every package's metadata is slow

    return {each.name: Plugin(each.value) for each in entry_points(group=f"xwsat.{backend}.{kind}")}


@cache
def load(plugin: Plugin) -> ModuleType:
    """Like a module of xwsat's own, but what it raises is reported as its fault, with its line."""
    module, checked = _module(plugin), ModuleType(plugin.origin)
    if not callable(getattr(module, "encode", None)):
        raise InputError(f"{plugin.origin}: an encoding must define a function called encode")
    for name, value in vars(module).items():
        if name in (*_FLAGS, "encode", "refine"):
            setattr(
                checked, name, value if name in _FLAGS else _blamed(value, module.__file__ or plugin.origin)
            )
    return checked


@cache
def _module(plugin: Plugin) -> ModuleType:
    try:
        if plugin.source is None:
            __import__(plugin.origin)
            return sys.modules[plugin.origin]
        # Dataclasses and pickle look a class's module up by its name.
        module = ModuleType(f"_xwsat_plugin_{hash(plugin):x}")
        sys.modules[module.__name__] = module
        module.__file__ = plugin.origin
        exec(compile(plugin.source, plugin.origin, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(_report(error, plugin.origin)) from error
    return module


def _blamed(function: Callable[..., None], path: str) -> Callable[..., None]:
    def call(*arguments: Any) -> None:
        try:
            function(*arguments)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise SolverError(_report(error, path)) from error

    return call


def _report(error: BaseException, path: str) -> str:
    lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == path]
    if isinstance(error, SyntaxError) and error.filename == path:
        return f"{path}:{error.lineno}: SyntaxError: {error.msg}"
    return f"{path}{f':{lines[-1]}' if lines else ''}: {type(error).__name__}: {error}"
