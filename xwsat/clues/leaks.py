"""Whether a clue gives its answer away.

The test errs towards rejection, since another clue is cheap: "article" gives away ART.
"""

import re
import unicodedata
from functools import lru_cache

from xwsat.clues.wordnet import irregular_bases
from xwsat.puzzle.letters import fold

MIN_STEM = 3
MIN_ROOT = 5  # letters that two words begin with, where no listed suffix leads from one to the other
_SUFFIXES = (
    *("S", "ES", "ED", "ING", "ER", "OR", "EST", "EN", "LY", "Y", "NESS", "MENT", "FUL", "LESS", "ISH"),
    *("ION", "ATION", "ATE", "AL", "IC", "IST", "ISM", "ITY", "IVE", "IZE", "ISE", "OUS", "ABLE", "ANCE"),
    *("ENCE", "ANT", "ENT", "URE", "AGE", "EE", "IFY", "LIKE", "ERY", "ARY", "IAN", "TY", "TH"),
)
_PREFIX = re.compile("^(CONTRA|COUNTER|INTER|OVER|SUPER|TRANS|UNDER)")
# Words too slight to give anything away by being part of an answer, as THE is of THEME.
SLIGHT = frozenset(
    ("A", "AN", "AND", "ARE", "AS", "AT", "BY", "FOR", "FROM", "HAS", "HER", "HIS", "IN", "IS", "IT", "ITS")
) | {"NOT", "OF", "ON", "ONE", "OR", "THAT", "THE", "TO", "WAS", "WHO", "WITH"}
SLIGHT |= {"S", "T"}  # what an apostrophe cuts off


def _stripped(word: str) -> set[str]:
    """The word less one suffix, in each way that the suffix may have changed its spelling."""
    stems = set()
    for suffix in _SUFFIXES:
        cut = word.removesuffix(suffix)
        if cut != word and len(cut) > 1 and re.search("[AEIOUY]", cut):
            stems |= {cut, re.sub("I$", "Y", cut), re.sub(r"(.)\1$", r"\1", cut)}
            if suffix[0] in "AEIOY":
                stems.add(f"{cut}E")
    return {stem for stem in stems if len(stem) >= MIN_STEM or word.removeprefix(stem) in ("S", "ES", "ING")}


@lru_cache(maxsize=1 << 14)
def _stems(word: str) -> frozenset[str]:
    bases = (base for form in {word, word.removeprefix("UN")} for _, base in irregular_bases(form))
    once = {word, *_stripped(word), *bases}
    twice = {stem for each in once for stem in _stripped(each) if len(stem) > MIN_STEM}
    return frozenset(once | twice | {re.sub("MEN$", "MAN", word)})


def clue_words(text: str) -> list[str]:
    """The words of a text, folded."""
    runs = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text))
    return [fold(run) or run.upper() for run in runs]


def _is_part(part: str, whole: str) -> bool:
    return len(part) >= MIN_STEM and (
        whole.startswith(part) or (len(part) > MIN_STEM and whole.endswith(part))
    )


def _share_a_root(one: str, other: str) -> bool:
    """As CRANIAL and CRANIUM do, but not TRANSMIT and TRANSFER."""
    length = MIN_ROOT + len(one) - len(_PREFIX.sub("", one))
    return len(one) >= length and other.startswith(one[:length])


def gives_away(clue: str, answer: str) -> bool:
    """Whether the clue holds the answer, its stem, or a word of it. The answer may have its spaces."""
    parts, words = clue_words(answer), clue_words(clue)
    whole = "".join(parts)
    for start in range(len(words)):
        joined = ""
        for word in words[start : start + len(whole)]:
            joined += word
            if joined == whole:
                return True
    stems = _stems(whole).union(*(_stems(part) for part in parts if part not in SLIGHT))
    return any(
        _stems(word) & stems
        or _is_part(whole, word)
        or any(_share_a_root(part, word) for part in parts)
        or any(_is_part(stem, whole) for stem in {word, word.removesuffix("S")} - SLIGHT)
        for word in words
        if word not in SLIGHT
    )
