"""What a constructor must be told about the fills that a command found."""

from collections.abc import Iterator
from functools import partial

import click

from xwsat.cli.json_keys import Keys, dupes_json, entries_json
from xwsat.cli.lexicon import Lexicon
from xwsat.errors import WarningKind, some_of, warn
from xwsat.process import Pool
from xwsat.puzzle.dupes import dupes
from xwsat.puzzle.fill import Entry, Fill
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.language import Folding
from xwsat.puzzle.lemmas import lemmas_for
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList
from xwsat.tasks.result import Result
from xwsat.watch import Watch
from xwsat.words.screen import is_screened, screened_words

POOR_BELOW = 30  # entries under this score are named; most fills have one that is merely weak


def cache_lemmas(lexicon: Lexicon, cores: int) -> None:
    """On a first run, a second core folds the dictionary while this one parses the word list."""
    if cores > 1 and not lexicon.allow_dupes and lemmas_for(lexicon.folding).uncached:
        pool = click.get_current_context().with_resource(Pool(Watch()))
        pool.start(partial(_look_up, lexicon.folding))


def _look_up(folding: Folding) -> Iterator[str | None]:
    """Any look-up builds the cache."""
    yield lemmas_for(folding).get("")


def warn_of_flaws(result: Result, words: WordList, rules: Requirements, typed: Grid | None = None) -> Keys:
    """Warns of each fill's flaws, and gives the first fill's as JSON keys."""
    several = len(result.fills) > 1
    found = [
        warn_of_flaws_in(fill, words, rules, typed, number if several else None)
        for number, fill in enumerate(result.fills, 1)
    ]
    return found[0] if found else {}


def warn_of_flaws_in(
    fill: Fill, words: WordList, rules: Requirements, typed: Grid | None = None, number: int | None = None
) -> Keys:
    """Warns of screened entries and dupes, and gives a JSON key for each kind that the fill has.

    `typed` is the grid as the search was given it, and `number` tells this fill from others.
    """
    where = f" in fill {number}" if number else ""
    keys: Keys = {}
    if screened := _screened(fill, words, rules, typed):
        named = some_of([f"{entry.word} ({entry.slot.id})" for entry in screened])
        warn(f"slurs or obscenities{where}: {named}. --clean forbids them", WarningKind.FLAW)
        keys["screened"] = entries_json(screened)
    only_avoids_dupes = not (rules.no_dupes or rules.allow_dupes)
    pairs = dupes(fill.grid, words, rules, typed) if only_avoids_dupes else []
    if pairs:
        named = some_of([str(pair) for pair in pairs], separator="; ")
        warn(f"dupes{where}: {named}. --no-dupes forbids them", WarningKind.FLAW)
        keys["dupes"] = dupes_json(pairs)
    return keys


def _screened(fill: Fill, words: WordList, rules: Requirements, typed: Grid | None) -> list[Entry]:
    """The slurs and obscenities, but for theme words and typed entries, which are the user's own choice."""

    def is_barred(entry: Entry) -> bool:
        listed = entry.score is not None
        return entry.word in screened_words(words) if listed else is_screened(entry.word, words)

    return [
        entry
        for entry in filter(is_barred, fill.entries)
        if entry.word not in rules.theme_words and not (typed and typed.typed(entry.slot))
    ]


def poor_entries(fill: Fill) -> str | None:
    """A note that names them, worst first; None if there are none."""
    poor = [entry for entry in fill.entries if entry.score is not None and entry.score < POOR_BELOW]
    poor.sort(key=lambda entry: entry.score or 0)
    named = some_of([f"{entry.slot.id} {entry.word} ({entry.score:g})" for entry in poor])
    return f"entries that score under {POOR_BELOW}: {named}" if poor else None
