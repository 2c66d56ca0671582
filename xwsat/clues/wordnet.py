"""The packed WordNet that tools/definitions.py writes.

It has three sections, set apart by a blank line, with tabs between fields:
- meanings, numbered from 0: part of speech, definition, synonyms and, if there is one, the broader term;
- headwords, folded and sorted: senses as `meaning,rank,uses,spelling`, the last empty for plain lower case;
- irregular forms, folded and sorted: each base after the letter of its part of speech.
"""

import lzma
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

from xwsat import files


@dataclass(frozen=True)
class Sense:
    part: str  # of speech: n, v, a (adjective) or r (adverb)
    spelling: str
    definition: str
    synonyms: tuple[str, ...]
    rank: int  # among the word's senses in this part of speech, from 0
    uses: int  # in WordNet's tagged texts


@cache
def _sections() -> list[list[str]]:
    text = lzma.decompress(files.shipped("definitions.txt.xz").read_bytes()).decode()
    return [section.split("\n") for section in text.split("\n\n")]


def _fields(lines: list[str], word: str) -> list[str]:
    at = bisect_left(lines, f"{word}\t")
    return lines[at].split("\t")[1:] if at < len(lines) and lines[at].startswith(f"{word}\t") else []


def senses(word: str, part: str | None = None) -> list[Sense]:
    """The senses of a folded headword, in every part of speech or in one."""
    meanings, headwords, _ = _sections()
    found = []
    for field in _fields(headwords, word):
        number, rank, uses, spelling = field.split(",", 3)
        its_part, definition, synonyms, *_ = meanings[int(number)].split("\t")
        if part in (None, its_part):
            names = tuple(synonyms.split(",")) if synonyms else ()
            spelling = spelling or word.lower()
            found.append(Sense(its_part, spelling, definition, names, int(rank), int(uses)))
    return found


def irregular_bases(word: str) -> list[tuple[str, str]]:
    """The part of speech and base of each word that this is an irregular form of: RAN gives ("v", "RUN")."""
    return [(field[0], field[1:]) for field in _fields(_sections()[2], word)]


@cache
def with_irregular_plurals() -> frozenset[str]:
    """Those nouns, folded."""
    bases = (base for line in _sections()[2] for base in line.split("\t")[1:])
    return frozenset(base[1:] for base in bases if base.startswith("n"))


def phrases_with(word: str) -> list[Sense]:
    """The senses of the phrases that begin or end with a folded word."""
    headwords = _sections()[1]
    near = (line.partition("\t")[0] for line in headwords if word in line)
    return [
        sense
        for headword in near
        if headword != word and (headword.startswith(word) or headword.endswith(word))
        for sense in senses(headword)
        if word in sense.spelling.upper().split()
    ]
