"""The arguments and options that say what the problem is."""

from dataclasses import dataclass
from functools import cached_property

from click import Argument, Option

from xwsat.cli.bundle import bundle
from xwsat.errors import InputError
from xwsat.formats import read_puzzle
from xwsat.formats.word_list import read_words
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.letters import fold
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList


@dataclass(frozen=True)
class Lexicon:
    """The word lists that a command names, read when first used."""

    paths: tuple[str, ...]
    charset: str
    keep_letters: str
    min_score: float
    ban: tuple[str, ...]
    allow_repeats: bool

    @cached_property
    def words(self) -> WordList:
        return read_words(self.paths, charset=self.charset, keep_letters=self.keep_letters)

    @cached_property
    def requirements(self) -> Requirements:
        return Requirements(
            min_score=self.min_score,
            banned=frozenset(map(self.fold, self.ban)),
            allow_repeats=self.allow_repeats,
        )

    def fold(self, written: str) -> str:
        if not (word := fold(written, self.keep_letters)):
            raise InputError(f"{written!r} cannot be written in a grid")
        return word

    def problem(self, grid: Grid) -> Problem:
        return Problem(grid, self.words, self.requirements)


@dataclass(frozen=True)
class Inputs:
    """The GRID and WORDS of a command, read when first used."""

    grid: str
    block: str | None
    entries: tuple[str, ...]
    lexicon: Lexicon

    @cached_property
    def puzzle(self) -> Puzzle:
        """The file as it was read, for its title and clues."""
        lexicon = self.lexicon
        return read_puzzle(
            self.grid, block=self.block, charset=lexicon.charset, keep_letters=lexicon.keep_letters
        )

    @cached_property
    def problem(self) -> Problem:
        grid = self.puzzle.grid
        for entry in self.entries:
            slot, equals, word = entry.partition("=")
            if not equals:
                raise InputError(f"--set takes SLOT=WORD, such as 1A=CAT, not {entry!r}")
            grid = grid.with_entry(grid.slot(slot), self.lexicon.fold(word))
        return self.lexicon.problem(grid)


_LEXICON = (
    Argument(["paths"], metavar="[WORDS]...", nargs=-1),
    Option(["--charset"], default="utf-8", metavar="NAME", help="The encoding of text files, if not UTF-8."),
    Option(["--keep-letters"], default="", metavar="ÅÄÖ", help="Letters or digits that take a cell as is."),
    Option(["--min-score"], type=float, default=0, metavar="N", help="Use no word that scores less."),
    Option(["--ban"], multiple=True, metavar="WORD", help="Do not use this word. Repeatable."),
    Option(["--allow-repeats"], is_flag=True, help="Let an entry appear twice."),
)


def _inputs(grid: str, block: str | None, entries: tuple[str, ...], **lexicon: object) -> Inputs:
    return Inputs(grid, block, entries, Lexicon(**lexicon))  # type: ignore[arg-type]


lexicon_options = bundle("lexicon", Lexicon, *_LEXICON)
problem_options = bundle(
    "inputs",
    _inputs,
    Argument(["grid"]),
    *_LEXICON,
    Option(["--block"], metavar="CHAR", help="The grid's character for a block: . in Across Lite text."),
    Option(["--set", "entries"], multiple=True, metavar="1A=WORD", help="Type an entry in. Repeatable."),
)
