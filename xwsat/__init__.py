"""A crossword compiler on SAT and CP-SAT. What this module exports is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xwsat.bench.comparison import Comparison as Comparison
    from xwsat.bench.comparison import compare as compare
    from xwsat.clues.own import read_clues as read_clues
    from xwsat.clues.service import Service as Service
    from xwsat.clues.writer import Clued as Clued
    from xwsat.clues.writer import write_clues as write_clues
    from xwsat.encode.interface import Clauses as Clauses
    from xwsat.encode.interface import CnfEncoder as CnfEncoder
    from xwsat.encode.interface import CpSatEncoder as CpSatEncoder
    from xwsat.encode.relation import Relation as Relation
    from xwsat.errors import InputError as InputError
    from xwsat.errors import InputWarning as InputWarning
    from xwsat.errors import SolverError as SolverError
    from xwsat.formats import read_puzzle as read_puzzle
    from xwsat.formats import write_manuscript as write_manuscript
    from xwsat.formats import write_puzzle as write_puzzle
    from xwsat.formats.grid_text import grid_rows as grid_rows
    from xwsat.formats.grid_text import parse_grid as parse_grid
    from xwsat.formats.problem import read_problem as read_problem
    from xwsat.formats.problem import write_problem as write_problem
    from xwsat.formats.word_list import read_words as read_words
    from xwsat.model.constraints import Distinct as Distinct
    from xwsat.model.constraints import Table as Table
    from xwsat.oracle.verifier import verify as verify
    from xwsat.puzzle.fill import Fill as Fill
    from xwsat.puzzle.grid import Grid as Grid
    from xwsat.puzzle.problem import Problem as Problem
    from xwsat.puzzle.puzzle import Puzzle as Puzzle
    from xwsat.puzzle.requirements import Requirements as Requirements
    from xwsat.puzzle.requirements import ThemeWord as ThemeWord
    from xwsat.puzzle.style import Style as Style
    from xwsat.puzzle.wordlist import WordList as WordList
    from xwsat.settings import Settings as Settings
    from xwsat.tasks.best import best_fill as best_fill
    from xwsat.tasks.count import count as count
    from xwsat.tasks.design import design as design
    from xwsat.tasks.design.standing import DesignResult as DesignResult
    from xwsat.tasks.explain import Explanation as Explanation
    from xwsat.tasks.explain import explain as explain
    from xwsat.tasks.fill import fill as fill
    from xwsat.tasks.formulas.decode import decode_answer as decode_answer
    from xwsat.tasks.formulas.export import encode_problem as encode_problem
    from xwsat.tasks.prove import Proof as Proof
    from xwsat.tasks.prove import prove as prove
    from xwsat.tasks.prove.check import Check as Check
    from xwsat.tasks.prove.check import check as check
    from xwsat.tasks.result import Result as Result
    from xwsat.tasks.squares import Square as Square
    from xwsat.tasks.squares import squares as squares
    from xwsat.tasks.theme import ThemeResult as ThemeResult
    from xwsat.tasks.theme import fit_theme as fit_theme
    from xwsat.watch import Progress as Progress
    from xwsat.watch import Watch as Watch

__version__ = "0.1.0"

# Names load on first use, so that a command pays only for the modules it needs.
_MODULES = {
    "bench.comparison": ["Comparison", "compare"],
    "clues.writer": ["Clued", "write_clues"],
    "clues.own": ["read_clues"],
    "clues.service": ["Service"],
    "encode.interface": ["Clauses", "CnfEncoder", "CpSatEncoder"],
    "encode.relation": ["Relation"],
    "model.constraints": ["Distinct", "Table"],
    "tasks.formulas.export": ["encode_problem"],
    "tasks.formulas.decode": ["decode_answer"],
    "errors": ["InputError", "InputWarning", "SolverError"],
    "formats": ["write_manuscript", "read_puzzle", "write_puzzle"],
    "formats.grid_text": ["grid_rows", "parse_grid"],
    "formats.problem": ["read_problem", "write_problem"],
    "formats.word_list": ["read_words"],
    "oracle.verifier": ["verify"],
    "puzzle.fill": ["Fill"],
    "puzzle.grid": ["Grid"],
    "puzzle.problem": ["Problem"],
    "puzzle.puzzle": ["Puzzle"],
    "puzzle.requirements": ["Requirements", "ThemeWord"],
    "puzzle.style": ["Style"],
    "puzzle.wordlist": ["WordList"],
    "settings": ["Settings"],
    "tasks.best": ["best_fill"],
    "tasks.prove.check": ["Check", "check"],
    "tasks.count": ["count"],
    "tasks.design": ["design"],
    "tasks.design.standing": ["DesignResult"],
    "tasks.explain": ["Explanation", "explain"],
    "tasks.fill": ["fill"],
    "tasks.prove": ["Proof", "prove"],
    "tasks.result": ["Result"],
    "tasks.squares": ["Square", "squares"],
    "tasks.theme": ["ThemeResult", "fit_theme"],
    "watch": ["Progress", "Watch"],
}
_EXPORTS = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'xwsat' has no attribute {name!r}")
    return getattr(import_module(f"xwsat.{_EXPORTS[name]}"), name)
