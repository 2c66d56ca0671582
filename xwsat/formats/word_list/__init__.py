"""Word-list files. A list that is in the cache is read without importing the parser."""

import os
from collections.abc import Sequence

from xwsat import files
from xwsat.errors import warn
from xwsat.formats.word_list import cache
from xwsat.formats.word_list.sources import read_sources
from xwsat.puzzle.wordlist import WordList


def read_words(
    paths: Sequence[files.PathLike] | files.PathLike = (), *, charset: str = "utf-8", keep_letters: str = ""
) -> WordList:
    """The lists, merged; with none, the built-in list. Skipped lines give an `InputWarning`."""
    sources = read_sources([paths] if isinstance(paths, str | os.PathLike) else paths, charset)
    entry = cache.entry_for(sources, keep_letters)
    parsed = cache.load(entry) if entry else None
    if parsed is None:
        from xwsat.formats.word_list.merge import parse

        parsed = parse(sources, keep_letters)
        if entry:
            cache.store(entry, parsed)
    for source, messages in zip(sources, parsed.warnings, strict=True):
        for message in messages:
            warn(f"{source.name}: {message}")
    return parsed.words
