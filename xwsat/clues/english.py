"""Whether a grid is in English. CHAT and PAIN are English words too, so only the whole grid can tell."""

import re
from collections.abc import Iterable
from functools import lru_cache

from xwsat.clues.bank import banked
from xwsat.clues.inflection import readings
from xwsat.clues.wordnet import senses

MIN_SHARE = 0.5  # of the letters, in entries that read as English
MIN_ENTRIES = 4  # fewer are no evidence
MAX_WORD = 15  # letters in one word of a phrase
# Words of phrases that WordNet lacks, or that are too short to be looked up safely.
_FUNCTION_WORD = re.compile(
    "A|I|A[MNST]|B[EY]|[DGNST]O|[HMW]E|I[FMNST]|MY|O[FHNR]|U[PS]|AND|ARE|BUT|FOR|HER|HI[MS]|HOW|ITS|IVE|OUR|SHE"
    "|THE[MY]?|WH[OY]|YOUR?|DONT|CANT|FROM|INTO|THATS?|THIS|WHAT|WITH"
)


def _is_word(word: str) -> bool:
    return bool(banked(word) or senses(word) or readings(word))


def _is_everyday(word: str) -> bool:
    """Any text can be cut into obscure words, as MAISON into MAI and SON, so those do not count."""
    if _FUNCTION_WORD.fullmatch(word):
        return True
    if len(word) < 3:
        return False
    bases = (word, *(reading.base for reading in readings(word)))
    return any(sense.uses or len(word) > 4 for base in bases for sense in senses(base))


@lru_cache(maxsize=1 << 12)
def _is_phrase(text: str, parts: int) -> bool:
    """Whether the text is at most this many everyday words."""
    if not text:
        return True
    if not parts:
        return False
    cuts = range(1, min(len(text), MAX_WORD) + 1)
    return any(_is_everyday(text[:cut]) and _is_phrase(text[cut:], parts - 1) for cut in cuts)


def english_share(entries: Iterable[str]) -> float:
    words = set(entries)
    known = (word for word in words if _is_word(word) or _is_phrase(word[:60], (len(word) + 4) // 4))
    return sum(map(len, known)) / max(1, sum(map(len, words)))


def is_english(entries: Iterable[str]) -> bool:
    words = set(entries)
    return len(words) < MIN_ENTRIES or english_share(words) >= MIN_SHARE
