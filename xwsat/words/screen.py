"""The screen for English slurs and obscenities, for any list. It judges the letters that stand in the grid.

Its terms are in data/offensive.txt, in ROT13 so that nobody reads them by accident. A line there is one of:

    WORD                 barred as a whole entry, and as a word of a phrase that is written with spaces
    =WORD                barred only as a whole entry
    /STEM INNOCENT...    barred anywhere in an entry, except inside a match of one of these patterns
    !STEM INNOCENT...    the same, and in every language
    +ENTRY               never barred

In a stem, ^ and $ stand for the ends of the entry.
"""

import codecs
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from xwsat import files
from xwsat.puzzle.language import Folding
from xwsat.puzzle.letters import BREAK, fold, written_words
from xwsat.puzzle.memo import remembered
from xwsat.puzzle.wordlist import WordList, Words

FORMAT = 2  # raise it with any change to how an entry is judged
FEW_WORDS = 5_000  # a shorter list is quicker to screen than to cache
GRAM = 4  # letters; no stem has fewer
_ENDINGS = ("", "S", "ES", "ED", "ER", "ERS", "ING", "ATION")  # that leave a word what it was
_BITS = 5  # of a letter in a gram's number


class Screen:
    """Without `english`, only the terms that are innocent in no language apply."""

    def __init__(self, lines: Iterable[str], *, english: bool = True) -> None:
        self._words: set[str] = set()
        self._entries: set[str] = set()
        self._harmless: set[str] = set()
        self._stems: dict[str, str] = {}  # each with the pattern of its innocent uses
        for line in filter(None, map(str.upper, lines)):
            if line[0] == "+":
                self._harmless.add(line[1:])
            elif line[0] == "!" or (english and line[0] == "/"):
                stem, *innocent = line[1:].split()
                self._stems[stem] = "|".join(innocent)
            elif english and line[0] == "=":
                self._entries.add(line[1:])
            elif english:
                self._words.add(line)

    def bars(self, letters: str, parts: Iterable[str] = ()) -> bool:
        """`parts` are the entry's words, where its list shows them."""
        if letters in self._harmless:
            return False
        parts = list(parts)
        if letters in self._words or letters in self._entries or not self._words.isdisjoint(parts):
            return True
        breaks = {0, len(letters), *accumulate(map(len, parts))}
        return any(not _straddles(letters, start, end, breaks) for start, end in self._stems_in(letters))

    def _stems_in(self, letters: str) -> Iterator[tuple[int, int]]:
        """Where each stem starts and ends, unless its use there is innocent."""
        framed = f"^{letters}$"
        for stem in [stem for stem in self._stems if stem in framed]:
            rest = letters
            if innocent := self._stems[stem]:  # its innocent uses are blanked out
                rest = re.sub(innocent, lambda found: "-" * len(found[0]), letters)
            for found in re.finditer(stem, rest):
                yield found.span()

    def suspects(self, words: WordList) -> set[str]:
        """A few of the list's words, among which are all that are barred."""
        found = {*self._with_stems(words), *self._with_barred_parts(words)}
        for length, rows in words.find_all(self._words | self._entries).items():
            found.update(words.texts(length, rows))
        return found

    def _with_stems(self, words: WordList) -> Iterator[str]:
        """The words that hold the first letters of some stem, and the last letters of some stem."""
        stems = [stem.strip("^$") for stem in self._stems]
        opens = _gram_table([stem[:GRAM] for stem in stems])
        closes = _gram_table([stem[-GRAM:] for stem in stems])
        codes = _letter_codes(words.alphabet)
        for length, table in words.by_length.items():
            if length >= GRAM:
                grams = _grams(codes[table.rows])
                holds_both = opens[grams].any(axis=1) & closes[grams].any(axis=1)
                yield from words.texts(length, np.flatnonzero(holds_both))

    def _with_barred_parts(self, words: WordList) -> Iterator[str]:
        folding = words.spellings.folding
        lines = words.spellings.text.tobytes().decode(errors="replace").split("\n")
        phrases = [line for line in lines if not line.isalpha()]
        letters_of = {part: fold(part, folding) for part in set(BREAK.split(" ".join(phrases)))}
        barred = {part for part, letters in letters_of.items() if letters in self._words}
        if not barred:
            return
        for phrase in phrases:
            if not barred.isdisjoint(BREAK.split(phrase)):
                yield fold(phrase, folding) or ""


def _straddles(letters: str, start: int, end: int, breaks: set[int]) -> bool:
    """Whether the letters meet by chance, as the end of one word and the start of the next."""
    if not any(start < place < end for place in breaks):
        return False
    end_of_word = min(place for place in breaks if place >= end)
    return start not in breaks or letters[end:end_of_word] not in _ENDINGS


def _letter_codes(letters: str) -> NDArray[np.int32]:
    """A to Z are 1 to 26, and all else is 0."""
    return np.array([ord(each) - ord("A") + 1 if "A" <= each <= "Z" else 0 for each in letters], np.int32)


def _grams(codes: NDArray[np.int32]) -> NDArray[np.int32]:
    """A number for each run of GRAM letters in each row."""
    count = codes.shape[1] - GRAM + 1
    grams = np.zeros((len(codes), count), np.int32)
    for offset in range(GRAM):
        grams <<= _BITS
        grams |= codes[:, offset : offset + count]
    return grams


def _gram_table(grams: list[str]) -> NDArray[np.bool_]:
    table = np.zeros(1 << (_BITS * GRAM), bool)
    table[_grams(_letter_codes("".join(grams)).reshape(-1, GRAM))] = True
    return table


@cache
def _terms() -> bytes:
    return files.shipped("offensive.txt").read_bytes()


@cache
def _screen_for(folding: Folding) -> Screen:
    lines = codecs.decode(_terms().decode(), "rot13").splitlines()
    return Screen(lines, english=folding.language == "en")


def is_screened(word: str, words: WordList) -> bool:
    """Whether the screen bars a folded word, listed or not. The list gives its language and its breaks."""
    folding = words.spellings.folding
    return _screen_for(folding).bars(word, written_words(words.spelling(word), folding))


@lru_cache(maxsize=2)
def screened_words(words: WordList) -> frozenset[str]:
    """The list's words that the screen bars, whatever they score."""

    def barred() -> bytes:
        screen = _screen_for(words.spellings.folding)
        found = [word for word in screen.suspects(words) if is_screened(word, words) and word in words]
        return " ".join(sorted(found)).encode()

    if len(words) < FEW_WORDS:
        return frozenset(barred().decode().split())
    inputs = ("screen", FORMAT, zlib.crc32(_terms()), words.digest)
    return frozenset(remembered(inputs, barred).decode().split())


@lru_cache(maxsize=2)
def screened_rows(words: WordList) -> Mapping[int, NDArray[np.intp]]:
    """For each length that has any, the sorted rows of `screened_words`."""
    return words.find_all(screened_words(words))


def cleaned(words: WordList) -> WordList:
    """The list with a score of 0 for each entry that the screen bars."""
    by_length = dict(words.by_length)
    for length, rows in screened_rows(words).items():
        scores = by_length[length].scores.copy()
        scores[rows] = 0
        by_length[length] = Words(by_length[length].rows, scores)
    return replace(words, by_length=by_length, in_edition=None)
