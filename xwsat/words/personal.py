"""The user's own list, `mine`. It is edited a line at a time, so that what was typed into it stays."""

import fcntl
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from xwsat import files
from xwsat.errors import InputError, WarningKind, cannot_write, warn
from xwsat.formats.table.cells import UNPARTED
from xwsat.formats.table.lines import COMMENT
from xwsat.formats.table.reader import read_table
from xwsat.formats.word_list import hunspell
from xwsat.formats.word_list.lines import MAX_LETTERS, read_entries
from xwsat.formats.word_list.source import MAX_BYTES, Source
from xwsat.formats.word_list.writing import written_as
from xwsat.puzzle.language import PLAIN, Folding
from xwsat.puzzle.scores import checked_score, score_text
from xwsat.puzzle.written import word_of
from xwsat.words.sources import BUILT_IN, MINE, kept_path


def with_mine(paths: Sequence[str], default: Sequence[str] = (BUILT_IN,)) -> tuple[str, ...]:
    """The lists, or the `default` ones, and last the user's own if it holds anything."""
    path = kept_path(MINE)
    if MINE in paths or not path.is_file() or not path.stat().st_size:
        return tuple(paths)
    name_is_taken = Path(MINE).is_file()
    return (*(paths or default), os.fspath(path) if name_is_taken else MINE)


def set_scores(scores: Mapping[str, float | str], folding: Folding = PLAIN) -> Path:
    """Adds the words as written, or scores them anew."""
    changes = {}
    for written, score in scores.items():
        spelling = " ".join(written.split())
        word = word_of(spelling, folding)
        if len(word) > MAX_LETTERS:
            raise InputError(f"an entry has at most {MAX_LETTERS} letters")
        # A plain `icecream` says nothing of the spelling, and must not undo another list's `ice cream`.
        spelling = word if spelling == word.lower() else written_as(word, spelling, folding)
        changes[word] = spelling, score_text(checked_score(score, written))
    with _editing(folding) as (lines, places):
        for word, (spelling, score) in changes.items():
            for index in places.get(word, ()):
                lines[index] = _rescored(lines[index] or "", None if spelling == word else spelling, score)
            if word not in places:
                lines.append(f"{spelling};{score}")
    return kept_path(MINE)


def unset_words(written: Iterable[str], folding: Folding = PLAIN) -> list[str]:
    """Takes the words out. Returns those that were not there, folded."""
    words = [word_of(each, folding) for each in written]
    with _editing(folding) as (lines, places):
        for word in words:
            for index in places.get(word, ()):
                lines[index] = None
    return [word for word in words if word not in places]


def _rescored(line: str, spelling: str | None, score: str) -> str:
    """The line with this score and, if one is given, this spelling. A third field and a comment stay."""
    fields = COMMENT.sub("", line)
    comment = line.removeprefix(fields)
    written, _, rest = fields.partition(";")
    _, semicolon, third_field = rest.partition(";")
    return f"{spelling or written};{score}{semicolon}{third_field}{comment}"


def _check_editable(text: str, name: str, folding: Folding) -> None:
    layout = read_table(text, name, lambda _: None, digits_kept=folding.keeps_digits, exact=True).layout
    plain = layout.separator in (";", UNPARTED) and (layout.word, layout.score) == (0, 1)
    if not plain or layout.has_clues or hunspell.is_dictionary(text):
        raise InputError(f"{name}: only lines of WORD;SCORE can be edited; `xwsat words merge` writes those")


def _line_indexes(source: Source, folding: Folding) -> dict[str, list[int]]:
    indexes: dict[str, list[int]] = {}
    for entries in read_entries(source, folding, lambda _: None):
        for number, word in zip(entries.lines, entries.words, strict=True):
            indexes.setdefault(word, []).append(number - 1)
    return indexes


@contextmanager
def _editing(folding: Folding) -> Iterator[tuple[list[str | None], dict[str, list[int]]]]:
    """The file's lines, to be changed or set to None to drop them, and the indexes of each word's lines."""
    path = kept_path(MINE)
    if Path(MINE).is_file():
        warn(
            f"the file named {MINE} in this folder hides your own list; name that as {path}",
            WarningKind.ADVICE,
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.with_name(f".{MINE}.lock").open("w")
    except OSError as error:
        raise cannot_write(path, error) from None
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the editor and a command may write at once
        files.allow_replacing(path)
        data = files.read_bytes(path, MAX_BYTES) if path.exists() else b""
        source = Source(os.fspath(path), data, "utf-8", exact=True)
        text = source.text()
        _check_editable(text, source.name, folding)
        places = _line_indexes(source, folding)
        before = text.removesuffix("\n").split("\n") if text else []
        lines: list[str | None] = list(before)
        yield lines, places
        if lines != before:
            files.write_bytes(path, "".join(f"{line}\n" for line in lines if line is not None).encode())
