"""A scored word list, held as one array of letter codes for each word length."""

import hashlib
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xwsat import values
from xwsat.errors import InputError
from xwsat.puzzle.language import PLAIN, Folding
from xwsat.puzzle.letters import enumeration, fold, fold_lines
from xwsat.puzzle.matching import Mask, fitting
from xwsat.puzzle.scores import DEFAULT_SCORE as DEFAULT_SCORE
from xwsat.puzzle.scores import checked_score
from xwsat.puzzle.written import as_held, word_of

_BATCH = 1 << 12  # words that are Python objects at one time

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
    folding: Folding = PLAIN

    @classmethod
    def of(cls, written: Mapping[str, str], folding: Folding) -> "Spellings":
        """From the spelling of each folded word."""
        lines = [f"{written[word]}\n".encode() for word in sorted(written, key=_order)]
        starts = np.cumsum([0, *map(len, lines)])[:-1].astype(np.uint64)
        return cls(np.frombuffer(b"".join(lines), np.uint8), starts, folding)

    def get(self, word: str) -> str | None:
        index = bisect_left(range(len(self.starts)), _order(word), key=self._key)
        return self._line(index) if index < len(self.starts) and self._key(index) == _order(word) else None

    def items(self, length: int | None = None) -> Iterator[tuple[str, str]]:
        """Each folded word that has a spelling, and that spelling. Much faster than `get` for each."""
        indexes, text = range(len(self.starts)), self.text.tobytes()
        if length is not None:
            first, end = (bisect_left(indexes, (size, ""), key=self._key) for size in (length, length + 1))
            indexes = indexes[first:end]
        for at in indexes[::_BATCH]:
            starts = self.starts[at : min(at + _BATCH, indexes.stop)].tolist()
            written = [text[start : text.index(b"\n", start)].decode() for start in starts]
            yield from zip(fold_lines(written, self.folding), written, strict=True)

    def _key(self, index: int) -> tuple[int, str]:
        return _order(fold(self._line(index), self.folding) or "")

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
    # Where `builtin` is among the lists: reads them with that numbered edition in its place.
    in_edition: Callable[[int], "WordList"] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        tables = self.by_length.values() if isinstance(self.by_length, Mapping) else [None]
        if not (isinstance(self.alphabet, str) and all(isinstance(each, Words) for each in tables)):
            raise InputError("a WordList comes from WordList.of(words) or read_words(paths)")

    @classmethod
    def of(
        cls,
        words: Mapping[str, float] | Iterable[str],
        keep_letters: str = "",
        *,
        folding: Folding = PLAIN,
        language: str | None = None,
    ) -> "WordList":
        """A list of these words as written, with their scores or else the default one."""
        folding = folding.amended(keep_letters, language)
        scored: dict[str, float] = {}
        spelt = {}
        for written, score in _pairs(words):
            word = word_of(written, folding)
            scored[word] = scored.get(word, DEFAULT_SCORE) if score is None else checked_score(score, written)
            if written != word:
                spelt[word] = written
        return cls("", {}, Spellings.of(spelt, folding))._with(scored)

    def __len__(self) -> int:
        return sum(len(words.rows) for words in self.by_length.values())

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {letter: code for code, letter in enumerate(self.alphabet)}

    @cached_property
    def digest(self) -> str:
        """A hash of the words, their spellings and their folding, but not of the scores."""
        arrays = [self.spellings.text, self.spellings.starts]
        arrays += [self.by_length[length].rows for length in sorted(self.by_length)]
        layout = (self.alphabet, self.spellings.folding, [(array.dtype, array.shape) for array in arrays])
        digest = hashlib.sha256(ascii(layout).encode())
        for array in arrays:
            digest.update(np.ascontiguousarray(array).ravel().data)
        return digest.hexdigest()

    def of_length(self, length: int) -> Words:
        if length in self.by_length:
            return self.by_length[length]
        return Words(np.zeros((0, length), np.uint8), np.zeros(0))

    def find(self, word: str) -> int | None:
        """The word's row among the words of its length."""
        rows = self.of_length(len(word)).rows
        codes = [self._codes.get(letter, -1) for letter in word]
        row = bisect_left(rows, codes, key=np.ndarray.tolist)
        return row if row < len(rows) and rows[row].tolist() == codes else None

    def find_all(self, words: Iterable[str]) -> dict[int, NDArray[np.intp]]:
        """For each length, the sorted rows of those words that are listed. For thousands, `find` is slow."""
        found = {}
        for length, group in _by_length(words).items():
            points = np.array(group, f"U{length}").view(np.uint32).reshape(-1, length)
            # A letter that the alphabet lacks gets a code that no row has.
            codes = np.full(int(points.max()) + 1, len(self.alphabet), np.min_scalar_type(len(self.alphabet)))
            for code, letter in enumerate(self.alphabet):
                codes[ord(letter) : ord(letter) + 1] = code
            if len(rows := self.of_length(length).rows):
                listed, sought = (_keys(each, codes.itemsize) for each in (rows, codes[points]))
                places = np.searchsorted(listed, sought) % len(listed)
                chosen = np.zeros(len(listed), bool)
                chosen[places[listed[places] == sought]] = True
                if chosen.any():
                    found[length] = np.flatnonzero(chosen)
        return found

    def score(self, word: str) -> float | None:
        row = self.find(word)
        return None if row is None else float(self.by_length[len(word)].scores[row])

    def spelling(self, word: str) -> str:
        """The folded word as its list wrote it; unchanged if it is in no list."""
        return self.spellings.get(word) or word

    def enumeration(self, word: str) -> str:
        """The lengths of the folded word's parts, such as (3,5) or (2-4)."""
        written = self.spellings.get(word)
        return enumeration(written, self.spellings.folding) if written else f"({len(word)})"

    def word(self, length: int, row: int) -> str:
        return "".join(self.alphabet[code] for code in self.by_length[length].rows[row].tolist())

    def items(self, length: int | None = None) -> Iterator[tuple[str, float]]:
        """Each word and its score, by length and then by row."""
        for size in sorted(self.by_length):
            if length in (None, size):
                scores = self.by_length[size].scores
                for at in range(0, len(scores), _BATCH):
                    part = slice(at, at + _BATCH)
                    yield from zip(self.texts(size, part), scores[part].tolist(), strict=True)

    def texts(self, length: int, rows: slice | NDArray[Any]) -> list[str]:
        """The words in these rows."""
        letters = np.array(list(self.alphabet), "U1")[self.of_length(length).rows[rows]]
        texts: list[str] = np.ascontiguousarray(letters).view(f"U{length}").ravel().tolist()
        return texts

    def ranked(self, chosen: Mapping[int, Mask]) -> Iterator[tuple[str, float]]:
        """The items in the chosen rows of each length: best first, then shortest, then by row."""
        parts = {length: np.flatnonzero(chosen[length]) for length in sorted(chosen)}
        if not parts:
            return
        rows = np.concatenate(list(parts.values()))
        lengths = np.repeat(np.array(list(parts), np.int32), [len(each) for each in parts.values()])
        scores = np.concatenate([self.by_length[length].scores[each] for length, each in parts.items()])
        order = np.argsort(-scores, kind="stable")
        for at in range(0, len(order), _BATCH):
            part = order[at : at + _BATCH]
            texts = np.empty(len(part), object)
            for length in np.unique(lengths[part]).tolist():
                same = lengths[part] == length
                texts[same] = self.texts(length, rows[part[same]])
            yield from zip(texts.tolist(), scores[part].tolist(), strict=True)

    def matching(self, pattern: str) -> list[tuple[str, float]]:
        """The items that fit a folded `fnmatch` pattern: best first, then shortest, then by row."""
        sieve = fitting(pattern, self.alphabet)
        return list(self.ranked({length: sieve(words.rows) for length, words in self.by_length.items()}))

    def with_letters(self, letters: Iterable[str]) -> "WordList":
        """The same words over a wider alphabet. The codes in use keep their meaning."""
        new = "".join(sorted(set(letters) - set(self.alphabet)))
        return replace(self, alphabet=self.alphabet + new) if new else self

    def folded(self, written: str) -> str:
        """The word as this list would hold it. One in bare capitals is taken as folded."""
        return written if as_held(written) else word_of(written, self.spellings.folding)

    def with_words(self, scored: Mapping[str, float]) -> "WordList":
        """The list with these words added, or scored anew."""
        folded: dict[str, float] = {}
        for written, score in _pairs(scored):
            word = self.folded(written)
            folded[word] = DEFAULT_SCORE if score is None else checked_score(score, written)
        return self._with(folded)

    def _with(self, scored: Mapping[str, float]) -> "WordList":
        wider = self.with_letters("".join(scored))
        by_length = dict(self.by_length)
        for length, group in _by_length(scored).items():
            old = self.of_length(length)
            codes = [[wider._codes[letter] for letter in word] for word in group]
            rows = np.concatenate([np.array(codes, np.min_scalar_type(len(wider.alphabet))), old.rows])
            scores = np.concatenate([[scored[word] for word in group], old.scores])
            order = np.lexsort(rows.T[::-1])  # stable, so a new score comes before the old one
            rows, scores = rows[order], scores[order]
            first = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
            by_length[length] = Words(rows[first], scores[first])
        return replace(wider, by_length=by_length, in_edition=None)


def _pairs(words: Any) -> Iterator[tuple[str, Any]]:
    """Each word and its score or None, from a mapping, from pairs, or from lines. Blank ones are skipped."""
    if isinstance(words, str | bytes) or not isinstance(words, Iterable):
        raise InputError("give words as a list, or as a mapping to their scores; read_words() reads a file")
    for item in words.items() if isinstance(words, Mapping) else words:
        written, score = item if isinstance(item, tuple | list) and len(item) == 2 else (item, None)
        if written := values.text(written, "a word").strip():
            yield written, score


def _by_length(words: Iterable[str]) -> dict[int, list[str]]:
    groups: dict[int, list[str]] = {}
    for word in filter(None, words):
        groups.setdefault(len(word), []).append(word)
    return groups


def _keys(rows: Codes, width: int) -> NDArray[np.bytes_]:
    """Each row as one value, which sorts as the row does."""
    return np.ascontiguousarray(rows, f">u{width}").view(f"S{width * rows.shape[1]}").ravel()
