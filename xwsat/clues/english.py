"""Whether a grid is in English. CHAT and PAIN are English words too, so only the whole grid can tell."""

from collections.abc import Iterable
from functools import lru_cache

from xwsat.clues.bank import banked
from xwsat.clues.inflection import readings
from xwsat.clues.wordnet import senses

MIN_SHARE = 0.6  # of the letters, in entries that read as English
MIN_ENTRIES = 4  # fewer are no evidence
MAX_WORD = 15  # letters in one word of a phrase
# Any text can be cut into obscure short words, so a phrase's short words must be these.
_SHORT = frozenset(
    ("A", "I", "AM", "AN", "AS", "AT", "BE", "BY", "DO", "GO", "HE", "IF", "IM", "IN", "IS", "IT", "ME", "MY")
) | {"NO", "OF", "OH", "ON", "OR", "SO", "TO", "UP", "US", "WE"}


def _is_word(word: str) -> bool:
    return bool(banked(word) or senses(word) or readings(word))


@lru_cache(maxsize=1 << 12)
def _is_phrase(text: str, parts: int) -> bool:
    """Whether the text is at most this many everyday words."""
    return not text or any(
        (text[:cut] in _SHORT if cut < 3 else banked(text[:cut])) and _is_phrase(text[cut:], parts - 1)
        for cut in range(1, min(len(text), MAX_WORD) + 1)
        if parts
    )


def english_share(entries: Iterable[str]) -> float:
    words = set(entries)
    known = (word for word in words if _is_word(word) or _is_phrase(word[:60], (len(word) + 3) // 4))
    return sum(map(len, known)) / max(1, sum(map(len, words)))


def is_english(entries: Iterable[str]) -> bool:
    words = set(entries)
    return len(words) < MIN_ENTRIES or english_share(words) >= MIN_SHARE
