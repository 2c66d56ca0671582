"""What a set of lists holds, and every line of them that was not read as it stands."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xwsat.formats.table.notes import Note
from xwsat.formats.word_list.entries import Entries
from xwsat.formats.word_list.lines import read_entries
from xwsat.formats.word_list.source import Source
from xwsat.puzzle.language import Folding
from xwsat.puzzle.wordlist import WordList
from xwsat.words.merge import Merger

_MOST_SCORES = 20  # that are listed one by one; more are put into bands
_HELD_NOTES = 20_000  # about how many are sorted by line and given at a time


@dataclass(frozen=True)
class ListReport:
    words: WordList
    sources: Sequence[Source]
    repeated: NDArray[np.int64]  # the sorted hashes of the words that come more than once

    def notes(self) -> Iterator[tuple[str, Note]]:
        """Each with its file's name. They may be too many to keep, so they come from a second reading."""
        scores = np.full(len(self.repeated), -1.0)
        for source in self.sources:
            found: list[Note] = []
            for entries in read_entries(source, self.words.spellings.folding, found.append):
                found += _foldings(entries)
                found += _merges(entries, self.repeated, scores)
                if len(found) > _HELD_NOTES:
                    yield from ((source.name, note) for note in sorted(found))
                    found.clear()
            yield from ((source.name, note) for note in sorted(found))

    def by_length(self, min_score: float = 0) -> dict[int, int]:
        counts = {
            size: int((words.scores >= min_score).sum()) for size, words in self.words.by_length.items()
        }
        return {size: count for size, count in sorted(counts.items()) if count}

    def by_score(self, min_score: float = 0) -> list[tuple[float, float, int]]:
        """The lowest score, the highest and the count of each band. Where scores are few, each is a band."""
        scores = np.concatenate([np.zeros(0), *(words.scores for words in self.words.by_length.values())])
        values, counts = np.unique(scores[scores >= min_score], return_counts=True)
        bands = values
        if len(values) > _MOST_SCORES:
            width = 10.0 ** math.ceil(math.log10(values[-1]) - math.log10(_MOST_SCORES))
            bands = np.where(values == 0, -1, values // width)  # "never" is a band of its own
        members = (np.flatnonzero(bands == band) for band in np.unique(bands))
        return [(float(values[at[0]]), float(values[at[-1]]), int(counts[at].sum())) for at in members]


def examine(sources: Sequence[Source], folding: Folding) -> ListReport:
    merger = Merger(folding)
    hashes = [np.zeros(0, np.int64)]
    for source in sources:
        for entries in read_entries(source, folding, lambda _: None):
            merger.add(entries)
            hashes.append(_hashes(entries))
    ordered = np.concatenate(hashes)
    hashes.clear()  # to save memory
    ordered.sort()
    words = merger.finish()
    repeats = ordered[1:][ordered[1:] == ordered[:-1]]
    return ListReport(words, sources, np.unique(repeats))


def _hashes(entries: Entries) -> NDArray[np.int64]:
    return np.fromiter(map(hash, entries.words), np.int64)


def _foldings(entries: Entries) -> Iterator[Note]:
    """Letter case alone is no change."""
    for line, written, word, _ in zip(*entries, strict=True):
        if written.upper() == word:
            continue
        capitals = unicodedata.normalize("NFC", written).upper()
        letters = "".join(each for each in capitals if unicodedata.category(each)[0] in "LMN")
        causes = []
        if letters != capitals:
            causes.append("spaces and punctuation take no cell")
        if letters != word:
            causes.append("accents and ligatures fold")
        if causes:
            yield Note(line, written, "changed", f"read as {word}: {', and '.join(causes)}")


def _merges(entries: Entries, repeated: NDArray[np.int64], scores: NDArray[np.float64]) -> Iterator[Note]:
    """`scores` are those of the `repeated` words so far, and -1 for one not yet met."""
    if not len(repeated):
        return
    hashes = _hashes(entries)
    places = np.searchsorted(repeated, hashes) % len(repeated)  # one past the end wraps, and matches nothing
    is_repeated = repeated[places] == hashes
    repeats = entries.where(is_repeated.tolist())
    for place, line, written, word, score in zip(places[is_repeated].tolist(), *repeats, strict=True):
        before = scores.item(place)
        if before < 0:
            scores[place] = score
        elif math.isnan(score) or score == before:
            yield Note(line, written, "changed", f"merged with an earlier {word}")
        else:
            scores[place] = score
            yield Note(line, written, "changed", f"merged with an earlier {word}, which now scores {score:g}")
