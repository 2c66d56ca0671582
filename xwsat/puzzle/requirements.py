"""What a fill must satisfy, beyond words that cross."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ThemeWord:
    word: str
    weight: int = 1
    required: bool = False


@dataclass(frozen=True, kw_only=True)
class Requirements:
    """Words here are folded, as `xwsat.puzzle.letters.fold` does it."""

    min_score: float = 0
    banned: frozenset[str] = frozenset()
    allow_repeats: bool = False
    theme: tuple[ThemeWord, ...] = ()
