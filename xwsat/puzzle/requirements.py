"""What a fill must satisfy, beyond words that cross."""

from dataclasses import dataclass
from functools import cached_property

from xwsat.errors import InputError
from xwsat.puzzle.letters import fold

MAX_WEIGHT = 1_000_000


@dataclass(frozen=True)
class ThemeWord:
    word: str
    weight: int = 1
    required: bool = False


@dataclass(frozen=True, kw_only=True)
class Requirements:
    """Words here are folded, as `xwsat.puzzle.letters.fold` does it, and slots go by id, such as `17A`.

    An entry that is fully typed in is given: it need not be in the list, no floor or ban applies to it,
    and two given entries never clash. A theme word need not be in the list either, and has no floor.
    """

    min_score: float = 0
    banned: frozenset[str] = frozenset()
    allow_repeats: bool = False
    theme: tuple[ThemeWord, ...] = ()
    min_theme: int = 0  # at least this many different theme words are entries
    symmetric_theme: bool = False  # the slot opposite a theme word holds one too
    max_below: tuple[tuple[float, int], ...] = ()  # for each score, the most entries that may score less
    max_shared: int | None = None  # no two entries share a longer run of letters
    apart: tuple[frozenset[str], ...] = ()  # no two different words of a group are both entries
    pangram: str = ""  # each of these letters is in the grid
    patterns: tuple[tuple[str, str], ...] = ()  # a slot, and what its entry matches, as `fnmatch` reads it
    slot_floors: tuple[tuple[str, float], ...] = ()  # a slot, and the floor that it has for `min_score`
    only: frozenset[str] = frozenset()  # the slots to fill; none listed means all

    def __post_init__(self) -> None:
        if len(self.theme_words) < len(self.theme):
            raise InputError("a theme lists each word once")
        for word in self.banned.union(self.theme_words, *self.apart):
            if not word or fold(word, keep=word) != word or len(word.split()) > 1:
                raise InputError(
                    f"a requirement names a word as the grid holds it, in capitals, not {word!r}"
                )
        if not all(0 <= each.weight <= MAX_WEIGHT for each in self.theme):
            raise InputError(f"a theme word's weight is from 0 to {MAX_WEIGHT:,}")
        if self.min_theme < 0 or any(most < 0 for _, most in self.max_below):
            raise InputError("a number of entries is 0 or more")
        if self.max_shared is not None and self.max_shared < 1:
            raise InputError("entries that cross share a letter, so the longest shared run is 1 or more")

    @cached_property
    def theme_words(self) -> frozenset[str]:
        return frozenset(each.word for each in self.theme)

    @cached_property
    def named_slots(self) -> frozenset[str]:
        return self.only | {slot for slot, _ in (*self.patterns, *self.slot_floors)}

    def floor(self, slot_id: str) -> float:
        return dict(self.slot_floors).get(slot_id, self.min_score)
