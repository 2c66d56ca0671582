"""A scored word list, held as one array of letter codes for each word length."""

import fnmatch
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xwsat.errors import InputError
from xwsat.puzzle.letters import enumeration, fold, fold_lines

DEFAULT_SCORE = 50.0

Codes = NDArray[np.unsignedinteger[Any]]


@dataclass(frozen=True, eq=False)
class Words:
    """The words of one length. Rows are distinct and sorted; a code is an index into the alphabet."""

    rows: Codes
    scores: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Spellings:
    """Words as they were written, where that is not bare capitals. Nothing is decoded until it is asked for.

    `text` is lines of UTF-8. `starts` points at those in use, ordered by their folded length and letters.
    """

    text: NDArray[np.uint8] = field(default_factory=lambda: np.zeros(0, np.uint8))
    starts: Codes = field(default_factory=lambda: np.zeros(0, np.uint8))
    keep_letters: str = ""

    @classmethod
    def of(cls, written: Mapping[str, str], keep_letters: str) -> "Spellings":
        """From the spelling of each folded word."""
        lines = [f"{written[word]}\n".encode() for word in sorted(written, key=_order)]
        starts = np.cumsum([0, *map(len, lines)])[:-1].astype(np.uint64)
        return cls(np.frombuffer(b"".join(lines), np.uint8), starts, keep_letters)

    def get(self, word: str) -> str | None:
        index = bisect_left(range(len(self.starts)), _order(word), key=self._key)
        return self._line(index) if index < len(self.starts) and self._key(index) == _order(word) else None

    def items(self) -> Iterator[tuple[str, str]]:
        """Each folded word that has a spelling, and that spelling. Much faster than `get` for each."""
        numbers = np.searchsorted(np.flatnonzero(self.text == ord("\n")), self.starts)
        lines = self.text.tobytes().decode().split("\n")
        written = [lines[number] for number in numbers.tolist()]
        return zip(fold_lines(written, self.keep_letters) if written else (), written, strict=True)

    def _key(self, index: int) -> tuple[int, str]:
        return _order(fold(self._line(index), self.keep_letters) or "")

    def _line(self, index: int) -> str:
        start, size = int(self.starts[index]), 64
        while b"\n" not in (window := self.text[start : start + size].tobytes()):
            size *= 4
        return window.partition(b"\n")[0].decode()


def _order(word: str) -> tuple[int, str]:
    return len(word), word


@dataclass(frozen=True, eq=False)
class WordList:
    """Words with a score of 0 are listed, and never used."""

    alphabet: str
    by_length: Mapping[int, Words]
    spellings: Spellings = field(default_factory=Spellings)
    # Where `builtin` is among the lists: reads them with `builtin-1` instead, as an old checkpoint needs.
    first_edition: Callable[[], "WordList"] | None = field(default=None, repr=False)

    @classmethod
    def of(cls, words: Mapping[str, float] | Iterable[str], keep_letters: str = "") -> "WordList":
        """A list of these words as written, with their scores or else the default one."""
        scored, spelt = {}, {}
        for written in words:
            word = fold(written, keep_letters)
            if not word:
                raise InputError(f"{written!r} cannot be written in a grid")
            scored[word] = words[written] if isinstance(words, Mapping) else DEFAULT_SCORE
            if written != word:
                spelt[word] = written.strip()
        return cls("", {}, Spellings.of(spelt, keep_letters)).with_words(scored)

    def __len__(self) -> int:
        return sum(len(words.rows) for words in self.by_length.values())

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {letter: code for code, letter in enumerate(self.alphabet)}

    def of_length(self, length: int) -> Words:
        if length in self.by_length:
            return self.by_length[length]
        return Words(np.zeros((0, length), np.uint8), np.zeros(0))

    def find(self, word: str) -> int | None:
        """The word's row among the words of its length."""
        rows = self.of_length(len(word)).rows
        codes = [self._codes.get(letter, -1) for letter in word]
        row = bisect_left(range(len(rows)), codes, key=lambda index: rows[index].tolist())
        return row if row < len(rows) and rows[row].tolist() == codes else None

    def score(self, word: str) -> float | None:
        row = self.find(word)
        return None if row is None else float(self.by_length[len(word)].scores[row])

    def spelling(self, word: str) -> str:
        """The folded word as its list wrote it; unchanged if it is in no list."""
        return self.spellings.get(word) or word

    def enumeration(self, word: str) -> str:
        """The lengths of the folded word's parts, such as (3,5) or (2-4)."""
        written = self.spellings.get(word)
        return enumeration(written, self.spellings.keep_letters) if written else f"({len(word)})"

    def word(self, length: int, row: int) -> str:
        return "".join(self.alphabet[code] for code in self.by_length[length].rows[row].tolist())

    def items(self, length: int | None = None) -> Iterator[tuple[str, float]]:
        """Each word and its score, by length and then by row."""
        letters = np.array(list(self.alphabet), "U1")
        for size in sorted(self.by_length):
            if length in (None, size):
                words = self.by_length[size]
                texts = np.ascontiguousarray(letters[words.rows]).view(f"U{size}").ravel()
                yield from zip(texts.tolist(), words.scores.tolist(), strict=True)

    def matching(self, pattern: str) -> list[tuple[str, float]]:
        """The items that fit a folded `fnmatch` pattern: best first, then shortest, then by row."""
        fits = re.compile(fnmatch.translate(pattern)).match
        length = None if "*" in pattern else len(re.sub(r"\[.*?\]", "?", pattern))
        return sorted((item for item in self.items(length) if fits(item[0])), key=lambda item: -item[1])

    def with_letters(self, letters: Iterable[str]) -> "WordList":
        """The same words over a wider alphabet. The codes in use keep their meaning."""
        new = "".join(sorted(set(letters) - set(self.alphabet)))
        return replace(self, alphabet=self.alphabet + new) if new else self

    def with_words(self, scored: Mapping[str, float]) -> "WordList":
        """The list with these folded words added, or scored anew."""
        wider = self.with_letters("".join(scored))
        groups: dict[int, list[str]] = {}
        for word in scored:
            groups.setdefault(len(word), []).append(word)
        by_length = dict(self.by_length)
        for length, group in groups.items():
            old = self.of_length(length)
            codes = [[wider._codes[letter] for letter in word] for word in group]
            rows = np.concatenate([np.array(codes, np.min_scalar_type(len(wider.alphabet))), old.rows])
            scores = np.concatenate([[scored[word] for word in group], old.scores])
            order = np.lexsort(rows.T[::-1])  # stable, so a new score comes before the old one
            rows, scores = rows[order], scores[order]
            first = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
            by_length[length] = Words(rows[first], scores[first])
        return replace(wider, by_length=by_length, first_edition=None)
