"""A problem file, with the word lists that it names."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from xwsat import files
from xwsat.errors import InputError
from xwsat.formats.problem import StoredProblem, read_stored
from xwsat.formats.word_list.source import Source
from xwsat.puzzle.language import PLAIN, Folding
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.wordlist import WordList
from xwsat.words import words_of
from xwsat.words.sources import NAMES, as_stored, read_sources


@dataclass(frozen=True, kw_only=True)
class ProblemFile(StoredProblem):
    """The word lists are read only when `problem` or `words` is asked for."""

    @cached_property
    def problem(self) -> Problem:
        words = self.words()
        try:
            return Problem(self.grid, words, self.requirements)
        except InputError as error:
            raise InputError(f"{self.source}: {error}") from None

    def words(self, more: Sequence[files.PathLike] = (), charset: str = "utf-8") -> WordList:
        """The file's lists, its own words and `more` lists, merged; with none, the built-in list."""
        paths: Sequence[files.PathLike] = [*self.word_lists, *more]
        if not paths and self.inline_words is not None:
            own = self._own_words()
            return words_of([own], self.folding) if own else WordList.of([], folding=self.folding)
        sources = read_sources(as_stored(paths, self.version), charset)
        # The file's answer may be on record, so no line of its own lists is taken for a spreadsheet's total.
        for index in range(len(self.word_lists)):
            sources[index] = sources[index]._replace(exact=True)
        if own := self._own_words():
            sources.insert(len(self.word_lists), own)
        return words_of(sources, self.folding)

    def _own_words(self) -> Source | None:
        """The file's key `words`; None if that is missing or blank."""
        if self.inline_words is None or not self.inline_words.strip():
            return None
        return Source(f"{self.source}: words", self.inline_words.encode(), "utf-8", exact=True)


def read_problem(
    path: files.PathLike, *, folding: Folding = PLAIN, keep_letters: str = "", language: str | None = None
) -> ProblemFile:
    """`keep_letters` are kept as well as those that the file names, and `language` overrides the file's."""
    stored = read_stored(path, folding.amended(keep_letters, language), language)
    lists = tuple(_beside(Path(path), name) for name in stored.word_lists)
    return ProblemFile(**vars(replace(stored, word_lists=lists)))


def _beside(path: Path, name: str) -> str:
    """A list's path, from the problem file's folder. A name such as `cwl` stays, unless a file has it."""
    beside = path.parent / name
    return name if name in NAMES and not beside.is_file() else os.fspath(beside)
