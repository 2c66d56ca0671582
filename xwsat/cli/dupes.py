"""The warning about the dupes that a search could not avoid."""

from typing import Any

from xwsat.errors import warn
from xwsat.puzzle.dupes import dupes
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList
from xwsat.tasks.result import Result

MOST_NAMED = 10


def warn_of_dupes(
    result: Result, words: WordList, rules: Requirements, typed: Grid | None = None
) -> dict[str, Any]:
    """Gives the JSON key, if the first fill has any. `typed` is the grid as the search was given it."""
    if rules.no_dupes or rules.allow_dupes:
        return {}
    found = [dupes(fill.grid, words, rules, typed) for fill in result.fills]
    for number, pairs in enumerate(found, 1):
        if pairs:
            which = f" in fill {number}" if len(found) > 1 else ""
            more = f"; and {len(pairs) - MOST_NAMED:,} more" if len(pairs) > MOST_NAMED else ""
            warn(f"dupes{which}: {'; '.join(map(str, pairs[:MOST_NAMED]))}{more}. --no-dupes forbids them")
    if not (found and found[0]):
        return {}
    return {
        "dupes": [
            {"entries": [each.first.slot.id, each.second.slot.id], "stem": each.stem} for each in found[0]
        ]
    }
