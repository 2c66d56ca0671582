"""The last resort, for a name or phrase with no definition: clues to its letters."""

from collections.abc import Iterator
from itertools import combinations

from xwsat.clues.bank import answers, banked
from xwsat.clues.leaks import clue_words, gives_away
from xwsat.clues.offline import suggestions

MAX_LETTERS = 30
MAX_PARTS = 4


def _charades(word: str, written: str) -> Iterator[str]:
    """A clue for each word of a phrase, or else for each of the bank's answers that spell it."""
    cuttings = [clue_words(written)] + [
        [word[start:end] for start, end in zip((0, *cuts), (*cuts, len(word)), strict=True)]
        for count in (1, 2)
        for cuts in sorted(combinations(range(1, len(word)), count), key=lambda at: _shortest(at, len(word)))
    ]
    for index, parts in enumerate(cuttings):
        if 1 < len(parts) <= MAX_PARTS and (index == 0 or all(map(banked, parts))):
            fair = ([clue for clue in suggestions(part) if not gives_away(clue, written)] for part in parts)
            if all(clues := [each[0] if each else "" for each in fair]):
                yield f"In {len(parts)} parts: {' + '.join(clues)}"


def _shortest(cuts: tuple[int, ...], length: int) -> int:
    return -min(end - start for start, end in zip((0, *cuts), (*cuts, length), strict=True))


def _respellings(word: str) -> Iterator[str]:
    same = [other for other in answers() if len(other) == len(word) and other != word]
    yield from (f"Anagram of {other}" for other in same if sorted(other) == sorted(word))
    for other in same:
        changed = [at for at, (one, two) in enumerate(zip(word, other, strict=True)) if one != two]
        if len(changed) == 1:
            yield f"{other} with its {other[changed[0]]} changed"


def wordplay(word: str, written: str, listed: bool = False) -> list[str]:
    """Clues for a folded word, which `written` gives with its spaces. A `listed` one always gets one."""
    jumble = [f"Anagram of the letters {'-'.join(sorted(word))}"] if listed else []
    if len(word) > MAX_LETTERS:
        return jumble
    charade = next(_charades(word, written), None)
    return [charade, *jumble] if charade else [*_respellings(word), *jumble]
