"""What a set of lists holds, and every line of them that was not read as it stands."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from xwsat.formats.word_list.lines import Entries, Note, read_entries
from xwsat.formats.word_list.merge import Merger
from xwsat.formats.word_list.sources import Source
from xwsat.puzzle.wordlist import WordList

_MOST_SCORES = 20


@dataclass(frozen=True)
class Report:
    words: WordList
    notes: list[tuple[str, Note]]  # each with its file's name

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


def examine(sources: Sequence[Source], keep_letters: str) -> Report:
    merger, notes = Merger(keep_letters), []
    scores: dict[str, float] = {}
    for source in sources:
        found: list[Note] = []
        for entries in read_entries(source, keep_letters, found.append):
            merger.add(entries)
            found.extend(_changes(entries, scores))
        notes += [(source.name, note) for note in sorted(found)]
    return Report(merger.finish(), notes)


def _changes(entries: Entries, scores: dict[str, float]) -> Iterator[Note]:
    """`scores` holds the words met so far. Letter case alone is no change."""
    for line, written, word, score in zip(*entries, strict=True):
        if written.upper() != word:
            capitals = unicodedata.normalize("NFC", written).upper()
            letters = "".join(each for each in capitals if unicodedata.category(each)[0] in "LMN")
            causes = ["spaces and punctuation take no cell"] * (letters != capitals)
            causes += ["accents and ligatures fold"] * (letters != word)
            if causes:
                yield Note(line, written, "changed", f"read as {word}: {', and '.join(causes)}")
        if word not in scores:
            scores[word] = score
        elif math.isnan(score) or score == scores[word]:
            yield Note(line, written, "changed", f"merged with an earlier {word}")
        else:
            scores[word] = score
            yield Note(line, written, "changed", f"merged with an earlier {word}, which now scores {score:g}")
