"""Word lists, as things that users keep. A list that is in the cache is read without importing the parser."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from xwsat import files, values
from xwsat.errors import InputError, WarningKind, warn
from xwsat.formats.word_list.source import Source
from xwsat.puzzle.language import PLAIN, Folding
from xwsat.puzzle.wordlist import WordList
from xwsat.words import cache
from xwsat.words.sources import BUILT_IN, edition, read_sources, shipped_source


def read_words(
    paths: Sequence[files.PathLike] | files.PathLike = (),
    *,
    charset: str = "utf-8",
    folding: Folding = PLAIN,
    keep_letters: str = "",
    language: str | None = None,
    clean: bool = False,
) -> WordList:
    """The lists, merged; with none, the built-in list. Skipped lines give an `InputWarning`.

    `language` chooses the folding. With `clean`, slurs and obscenities score 0.
    """
    sources = read_sources(_listed(paths), values.text(charset, "charset"))
    words = words_of(sources, folding.amended(keep_letters, language))
    if clean:
        from xwsat.words.screen import cleaned

        return cleaned(words)
    return words


def _listed(paths: Sequence[files.PathLike] | files.PathLike) -> list[files.PathLike]:
    if isinstance(paths, str | os.PathLike):
        return [paths]
    if isinstance(paths, Iterable):
        listed = list(paths)
        if all(isinstance(path, str | os.PathLike) for path in listed):
            return listed
    raise InputError("read_words() takes a path, or a list of paths")


def words_of(sources: Sequence[Source], folding: Folding) -> WordList:
    """The sources, merged. If `builtin` is one, the list can be read again with an earlier edition."""
    entry = cache.entry_for(sources, folding)
    parsed = cache.load(entry) if entry else None
    if parsed is None:
        from xwsat.words.merge import parse

        parsed = parse(sources, folding)
        if entry:
            cache.store(entry, parsed)
    give_warnings(sources, parsed)
    if any(map(_is_latest, sources)):
        others = [None if _is_latest(source) else source for source in sources]
        return replace(parsed.words, in_edition=partial(_in_edition, others, folding))
    return parsed.words


def give_warnings(sources: Sequence[Source], parsed: cache.Parsed) -> None:
    for source, messages in zip(sources, parsed.warnings, strict=True):
        for message in messages:
            warn(f"{source.name}: {message}", WarningKind.SKIPPED)


def _is_latest(source: Source) -> bool:
    return source.shipped and source.name == BUILT_IN


def _in_edition(sources: Sequence[Source | None], folding: Folding, number: int) -> WordList:
    """The lists, with that edition of the built-in list for each None."""
    return words_of([source or shipped_source(edition(number)) for source in sources], folding)
