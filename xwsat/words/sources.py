"""What a WORDS argument names: a file, or a list that xwsat ships or keeps."""

import os
from collections.abc import Sequence
from pathlib import Path

from xwsat import files
from xwsat.errors import InputError
from xwsat.formats.word_list.source import MAX_BYTES, Source

BUILT_IN = "builtin"  # the latest edition
LATEST_EDITION = 3
MINE = "mine"
# An edition never changes once it is released, because stored answers depend on it. For a new one, keep the
# old file as words-N.txt.gz, and raise the version of problem files, suites and the editor's saved work.
_SHIPPED = {
    BUILT_IN: "words.txt.gz",
    "builtin-1": "words-1.txt.gz",
    "builtin-2": "words-2.txt.gz",
    "builtin-3": "words.txt.gz",
}
DOWNLOADS = {
    "cwl": "https://raw.githubusercontent.com/Crossword-Nexus/collaborative-word-list/HEAD/xwordlist.dict"
}
NAMES = (*_SHIPPED, MINE, *DOWNLOADS)


def kept_path(name: str) -> Path:
    from platformdirs import user_data_path

    return user_data_path("xwsat", appauthor=False) / f"{name}.dict"


def _is_name(path: files.PathLike) -> bool:
    """Whether it names a list, as `cwl` does. A file that is so called comes first."""
    return os.fspath(path) in NAMES and not Path(path).is_file()


def edition(version: int) -> str:
    """The list that `builtin` means in a stored file of this version."""
    return f"{BUILT_IN}-{min(version, LATEST_EDITION)}"


def as_stored(paths: Sequence[files.PathLike], version: int) -> list[str]:
    """The lists as a file of this version means them: `builtin`, or no list at all, is its edition."""
    names = [os.fspath(path) for path in paths]
    names = [edition(version) if name == BUILT_IN and _is_name(name) else name for name in names]
    return names or [edition(version)]


def shipped_source(name: str) -> Source:
    return Source(
        name, files.read_bytes(files.shipped(_SHIPPED[name]), MAX_BYTES), "utf-8", shipped=True, exact=True
    )


def read_sources(paths: Sequence[files.PathLike], charset: str) -> list[Source]:
    """`charset` is for the user's own files: the named lists are always UTF-8."""
    return [_source(path, charset) for path in paths] or [shipped_source(BUILT_IN)]


def _source(path: files.PathLike, charset: str) -> Source:
    name = os.fspath(path)
    if _is_name(name):
        return shipped_source(name) if name in _SHIPPED else _kept_source(name)
    source = Source(name, files.read_bytes(path, MAX_BYTES), charset)
    if name.endswith(".dic") and (beside := Path(name).with_suffix(".aff")).is_file():
        return source._replace(affixes=files.read_bytes(beside, MAX_BYTES))
    return source


def _kept_source(name: str) -> Source:
    """The user's own list, or one that they have downloaded."""
    path = kept_path(name)
    if path.exists():
        return Source(name, files.read_bytes(path, MAX_BYTES), "utf-8", exact=name == MINE)
    if name == MINE:
        raise InputError(f"{name}: no such file; `xwsat words set WORD SCORE` starts your own list")
    raise InputError(f"{name}: no such file; `xwsat words get {name}` downloads that list")
