"""A problem of a suite, and the files that say it to a program."""

import hashlib
import tomllib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from string import ascii_uppercase

import numpy as np
import tomli_w

from xwsat.bench.invocation import WORDS
from xwsat.files import scratch_folder
from xwsat.formats.grid_text import grid_rows
from xwsat.formats.problem import KnownAnswer, write_problem
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList

GRID = "grid.txt"
PROBLEM = "problem.toml"


@dataclass(frozen=True, eq=False)
class Instance:
    name: str
    family: str
    problem: Problem
    answer: KnownAnswer | None = None
    best_by: str = "score"  # what the task `best` optimises

    @cached_property
    def oddity(self) -> str | None:
        """What a grid of blocks and letters, with a list of words in A to Z, cannot say of this problem."""
        grid, rules = self.problem.grid, self.problem.requirements
        # What counts as a dupe decides no verdict unless dupes are forbidden.
        if rules != Requirements(min_score=rules.min_score, banned=rules.banned, dupe_rule=rules.dupe_rule):
            return "rules beyond a lowest score and banned words"
        slotted = {at for slot in grid.slots for at in slot.cells}
        if grid.wrap or grid.overhang:
            return "entries that leave the grid"
        if not set("".join(grid_rows(grid)) + self.problem.words.alphabet) <= set(ascii_uppercase + ".#"):
            return "cells other than blocks and the letters A to Z"
        if any(not cell.block and at not in slotted for at, cell in grid.cells()):
            return "a letter in no slot"
        if len(set(self.given)) < len(self.given):
            return "an entry typed in twice"
        return None

    @cached_property
    def given(self) -> list[str]:
        grid = self.problem.grid
        return [word for slot in grid.slots if (word := grid.typed(slot))]

    def word_lines(self, style: str = "exact") -> bytes:
        """The words that a fill may use, one a line: with `exact` scores, `whole` ones, or `bare`."""
        rules = self.problem.requirements
        return _lines(self.problem.words, rules.min_score, rules.banned, style)

    def plain_files(self) -> dict[str, bytes]:
        return {GRID: text_of(grid_rows(self.problem.grid)), WORDS: self.word_lines()}

    def problem_files(self) -> dict[str, bytes]:
        with scratch_folder("compare") as folder:
            write_problem(self.problem, folder / PROBLEM, words_file=WORDS)
            return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The problem as xwsat is given it: where possible, the same grid and list as any other filler."""
        if self.oddity or not self.word_lines():
            return self.problem_files()
        rules = self.problem.requirements
        # A typed entry adds its score to a total, so it must not be dropped with the unusable words.
        unusable = (
            word
            for word in self.given
            if (score := self.problem.words.score(word)) and (score < rules.min_score or word in rules.banned)
        )
        return self.problem_files() if any(unusable) else self.plain_files()

    @cached_property
    def files_for_any_release(self) -> dict[str, bytes]:
        """An earlier xwsat refuses a later version of problem file, and also any key that it does not know.

        With the list given, only the meaning of `no_dupes` depends on the version.
        """
        if PROBLEM not in self.files or self.problem.requirements.no_dupes:
            return self.files
        keys = tomllib.loads(self.files[PROBLEM].decode()) | {"version": 2}
        return self.files | {PROBLEM: tomli_w.dumps(keys).encode()}

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"\0".join(self.files.values())).hexdigest()[:16]


def text_of(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


@lru_cache(maxsize=16)
def _lines(words: WordList, floor: float, banned: frozenset[str], style: str) -> bytes:
    usable = [
        (word, score) for word, score in words.items() if score > 0 and score >= floor and word not in banned
    ]
    endings = {score: _ending(score, style) for score in {score for _, score in usable}}
    return text_of([word + endings[score] for word, score in sorted(usable)])


def _ending(score: float, style: str) -> str:
    if style == "whole":
        return f";{min(round(score), 0xFFFF)}"
    return "" if style == "bare" else f";{np.format_float_positional(score, trim='-')}"
