"""Entries to a WordList. The last explicit score wins, and the last spelling that is not bare capitals."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from operator import ne
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xwsat.errors import InputError
from xwsat.formats.table.notes import Tally
from xwsat.formats.word_list.entries import Entries
from xwsat.formats.word_list.lines import read_entries
from xwsat.formats.word_list.source import Source
from xwsat.puzzle.language import Folding
from xwsat.puzzle.scores import DEFAULT_SCORE
from xwsat.puzzle.wordlist import Codes, Spellings, WordList, Words
from xwsat.words.cache import Parsed


class _Part(NamedTuple):
    """Entries of one length, in the order read."""

    points: Codes  # a row of code points for each entry
    scores: NDArray[np.float64]
    starts: NDArray[np.int64]  # where each one's spelling starts in the merger's text; -1 if it has none


class Merger:
    """Takes batches of entries with `add`, and makes one list of them with `finish`."""

    def __init__(self, folding: Folding) -> None:
        self._folding = folding
        self._parts: dict[int, list[_Part]] = defaultdict(list)
        self._used = np.zeros(0x110000, bool)  # by code point
        self._spellings = bytearray()

    def add(self, entries: Entries) -> None:
        if not entries.words:
            return
        points: Codes = np.frombuffer("".join(entries.words).encode("utf-32-le"), "<u4")
        points = points.astype(np.min_scalar_type(int(points.max())))
        self._used[points] = True
        lengths = np.fromiter(map(len, entries.words), np.int64)
        firsts = np.cumsum(lengths) - lengths
        scores = np.array(entries.scores)
        starts = self._keep_spellings(entries)
        for length in np.flatnonzero(np.bincount(lengths)).tolist():
            chosen = np.flatnonzero(lengths == length)
            rows = points[firsts[chosen, None] + np.arange(length)]
            self._parts[length].append(_Part(rows, scores[chosen], starts[chosen]))

    def _keep_spellings(self, entries: Entries) -> NDArray[np.int64]:
        """Stores each spelling that differs from its word, a line each, and gives `_Part.starts`."""
        starts = np.full(len(entries.words), -1, np.int64)
        if entries.written != entries.words:
            differs = list(map(ne, entries.written, entries.words))
            text = ("\n".join(compress(entries.written, differs)) + "\n").encode()
            ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
            starts[differs] = len(self._spellings) + np.append(0, ends[:-1] + 1)
            self._spellings += text
        return starts

    def finish(self, default: float = DEFAULT_SCORE) -> WordList:
        letters = np.flatnonzero(self._used)
        codes = np.zeros(len(self._used), np.min_scalar_type(len(letters)))
        codes[letters] = np.arange(len(letters))
        by_length = {}
        spelling_starts = [np.zeros(0, np.int64)]
        for length in sorted(self._parts):
            points, scores, starts = map(np.concatenate, zip(*self._parts.pop(length), strict=True))
            rows = codes[points]
            order = _stable_order(rows)
            rows = rows[order]
            scores = scores[order]
            starts = starts[order]
            # The entries of one word are now a run of equal rows, in the order read.
            firsts = np.flatnonzero(np.append(True, (rows[1:] != rows[:-1]).any(axis=1)))
            by_length[length] = Words(rows[firsts], _last(scores, ~np.isnan(scores), firsts, default))
            starts = _last(starts, starts >= 0, firsts, -1)
            spelling_starts.append(starts[starts >= 0])
        spellings = Spellings(
            np.frombuffer(self._spellings, np.uint8),
            np.concatenate(spelling_starts).astype(np.min_scalar_type(len(self._spellings))),
            self._folding,
        )
        return WordList("".join(map(chr, letters.tolist())), by_length, spellings)


def _stable_order(rows: Codes) -> NDArray[np.intp]:
    """Linear, because numpy sorts 16-bit keys by radix. Bytes go in pairs, to halve the passes."""
    if rows.itemsize > 1:
        return np.lexsort(rows.T[::-1])
    pairs = np.pad(rows, ((0, 0), (0, rows.shape[1] % 2))).view(">u2")
    return np.lexsort(np.ascontiguousarray(pairs.T[::-1], np.uint16))


def _last(
    values: NDArray[Any], given: NDArray[np.bool], firsts: NDArray[Any], default: float
) -> NDArray[Any]:
    """The last given value of each run, where the runs begin at `firsts`."""
    last = np.maximum.reduceat(np.where(given, np.arange(len(values)), -1), firsts)
    return np.where(last >= 0, values[last], default)


def parse(
    sources: Sequence[Source], folding: Folding, *, default: float = DEFAULT_SCORE, counts: bool = False
) -> Parsed:
    """`default` is the score of a word that has none."""
    merger = Merger(folding)
    warnings = []
    for source in sources:
        tally = Tally()
        entries_read = 0
        for entries in read_entries(source, folding, tally.add, counts=counts):
            merger.add(entries)
            entries_read += len(entries.words)
        messages = [notice.message for notice in tally.notices()]
        if messages and not entries_read:  # this is some other kind of file, and "unfillable" would mislead
            raise InputError(f"{source.name}: no line is WORD or WORD;SCORE: {'; '.join(messages)}")
        warnings.append(messages if entries_read else ["holds no words"])
    return Parsed(merger.finish(default), warnings)
