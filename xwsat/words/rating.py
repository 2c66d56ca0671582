"""Scores from how often words are used: by wordfreq's figures, or by a frequency list's own counts."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.util import find_spec

import numpy as np

from xwsat.errors import InputError, WarningKind, missing_extra, warn
from xwsat.formats.word_list.lines import read_entries
from xwsat.formats.word_list.source import Source
from xwsat.formats.word_list.writing import spelt_items
from xwsat.puzzle.language import Folding
from xwsat.puzzle.letters import fold_lines
from xwsat.puzzle.wordlist import WordList, Words
from xwsat.words import give_warnings
from xwsat.words.merge import parse

# A Zipf value is log10 of a word's uses in a billion. Solvers know nearly all words from 3 up, and from 5 up
# a commoner word is hardly a better entry.
_ZIPF = (0, 1, 3, 5, 8)
_SCORES = (20, 28, 50, 65, 75)  # at those values, and in proportion between them
_PHRASE_STEP = 0.5  # a phrase is taken to be this much rarer than its rarest word
_BEST_PHRASE = 3.5  # the highest Zipf value that a phrase gets from its words
_WORDFREQ_CODES = {"hbs": "sh", "tl": "fil"}


def rated(sources: Sequence[Source], folding: Folding, *, rescore: bool = False) -> WordList:
    """The lists, merged, with a score for each word that had none. `rescore` replaces any score but 0 too."""
    shares = _shares_in(folding.language, folding)

    def zipf(word: str, spelling: str) -> float:
        as_one_word = _zipf(shares.get(word, 0))
        parts = [] if spelling.isalpha() else re.split(r"[\s/_\u2010-\u2015-]+", spelling)
        parts = [part for part in fold_lines(parts, folding) if part]
        if len(parts) < 2:
            return as_one_word
        rarest = _zipf(min(shares.get(part, 0) for part in parts))
        as_a_phrase = min(rarest - _PHRASE_STEP, _BEST_PHRASE)
        return max(as_one_word, as_a_phrase)

    return _scored(_read(sources, folding, counts=False), zipf, rescore)


def rated_by_counts(sources: Sequence[Source], folding: Folding) -> WordList:
    """The counts of one entry, such as those of `The` and `the`, are added up."""
    words = _read(sources, folding, counts=True)
    counts = defaultdict[str, float](float)
    for source in sources:
        for entries in read_entries(source, folding, lambda _: None, counts=True):
            for word, count in zip(entries.words, entries.scores, strict=True):
                counts[word] += 0 if math.isnan(count) else count
    total = sum(counts.values())
    if not total:
        raise InputError("--counts needs a count after each word, and there are none")
    return _scored(words, lambda word, _: _zipf(counts[word] / total), rescore=True)


def _read(sources: Sequence[Source], folding: Folding, *, counts: bool) -> WordList:
    parsed = parse(sources, folding, default=math.nan, counts=counts)
    give_warnings(sources, parsed)
    return parsed.words


def _scored(words: WordList, zipf: Callable[[str, str], float], rescore: bool) -> WordList:
    """`zipf` takes a word and its spelling. A score of NaN is one that was not given."""
    by_length = {}
    kept = 0
    for length, table in words.by_length.items():
        values = [zipf(word, spelling) for word, _, spelling in spelt_items(words, length)]
        stays = table.scores == 0 if rescore else ~np.isnan(table.scores)
        kept += int(stays.sum())
        scores = np.where(stays, table.scores, np.interp(values, _ZIPF, _SCORES).round())
        by_length[length] = Words(table.rows, scores)
    if kept and not rescore:
        warn(
            f"{kept:,} of the {len(words):,} words keep the scores that they had; --all rates those too",
            WarningKind.SKIPPED,
        )
    return replace(words, by_length=by_length)


def _zipf(share: float) -> float:
    return math.log10(share) + 9 if share > 0 else 0.0


def _shares_in(language: str, folding: Folding) -> dict[str, float]:
    """Each word's share of all uses, by its folded form: a list may have ELEVE for both élève and élevé."""
    if not find_spec("wordfreq"):
        raise missing_extra("this needs wordfreq", "rate")
    import wordfreq

    # Asked for a language that it lacks, wordfreq would answer with a neighbour's.
    code = _WORDFREQ_CODES.get(language, language)
    known = wordfreq.available_languages()
    if code not in known:
        raise InputError(f"wordfreq has no figures for {language}, only for {', '.join(sorted(known))}")
    frequencies = wordfreq.get_frequency_dict(code)
    shares = defaultdict[str, float](float)
    for word, share in zip(fold_lines(list(frequencies), folding), frequencies.values(), strict=True):
        shares[word] += share
    return shares
