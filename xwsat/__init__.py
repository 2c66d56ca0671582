"""A crossword compiler on SAT and CP-SAT. What this module exports is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xwsat.errors import InputError as InputError
    from xwsat.errors import InputWarning as InputWarning
    from xwsat.errors import SolverError as SolverError
    from xwsat.formats import read_puzzle as read_puzzle
    from xwsat.formats import write_puzzle as write_puzzle
    from xwsat.formats.grid_text import parse_grid as parse_grid
    from xwsat.formats.word_list import read_words as read_words
    from xwsat.oracle.verifier import verify as verify
    from xwsat.puzzle.fill import Fill as Fill
    from xwsat.puzzle.grid import Grid as Grid
    from xwsat.puzzle.problem import Problem as Problem
    from xwsat.puzzle.puzzle import Puzzle as Puzzle
    from xwsat.puzzle.requirements import Requirements as Requirements
    from xwsat.puzzle.wordlist import WordList as WordList
    from xwsat.search.settings import Settings as Settings
    from xwsat.tasks.count import count as count
    from xwsat.tasks.fill import fill as fill
    from xwsat.tasks.result import Result as Result
    from xwsat.watch import Watch as Watch

__version__ = "0.1.0"

# Names load on first use, so that a command pays only for the modules it needs.
_EXPORTS = {
    "InputError": "errors",
    "InputWarning": "errors",
    "SolverError": "errors",
    "read_puzzle": "formats",
    "write_puzzle": "formats",
    "parse_grid": "formats.grid_text",
    "read_words": "formats.word_list",
    "verify": "oracle.verifier",
    "Fill": "puzzle.fill",
    "Grid": "puzzle.grid",
    "Problem": "puzzle.problem",
    "Puzzle": "puzzle.puzzle",
    "Requirements": "puzzle.requirements",
    "WordList": "puzzle.wordlist",
    "Settings": "search.settings",
    "count": "tasks.count",
    "fill": "tasks.fill",
    "Result": "tasks.result",
    "Watch": "watch",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'xwsat' has no attribute {name!r}")
    return getattr(import_module(f"xwsat.{_EXPORTS[name]}"), name)
