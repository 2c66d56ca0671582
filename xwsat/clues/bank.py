"""The bank of short clues: data/clues has a file for each first letter, and a line for each answer."""

from functools import cache
from string import ascii_uppercase
from typing import NamedTuple

from xwsat import files
from xwsat.puzzle.letters import fold


class Banked(NamedTuple):
    spelling: str  # in capitals, with the spaces and hyphens of the reading that the clues are for
    clues: tuple[str, ...]


@cache
def _page(letter: str) -> dict[str, Banked]:
    lines = files.shipped(f"clues/{letter.lower()}.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {fold(spelling) or "": Banked(spelling, tuple(clues)) for spelling, *clues in rows}


def banked(word: str) -> Banked | None:
    """What the bank has for a folded word."""
    return _page(word[0]).get(word) if "A" <= word[:1] <= "Z" else None


def answers() -> list[str]:
    """Each folded word that the bank has."""
    return [word for letter in ascii_uppercase for word in _page(letter)]
