"""The user's own clues: from tables, past puzzles, and folders of both."""

import warnings
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from xwsat import files
from xwsat.errors import InputError, InputWarning, WarningKind, warn
from xwsat.formats import MAX_PUZZLE_BYTES, READABLE, parse_puzzle
from xwsat.formats.clue_table import parse_clue_table, reusable
from xwsat.formats.word_list.source import MAX_BYTES, Source
from xwsat.puzzle.language import PLAIN, Folding
from xwsat.puzzle.puzzle import Puzzle
from xwsat.watch import Watch

_TABLES = (".txt", ".csv", ".tsv", ".dict")
_PUZZLES = {*READABLE, ".xml"}.difference(_TABLES, [".grid"])
_MOST_BYTES_OF_A_TEXT_PUZZLE = 1 << 20  # a larger text is a table
_OFFICE = (".xlsx", ".xls", ".ods", ".numbers", ".docx")

Pairs = list[tuple[str, str]]


def read_clues(
    paths: Iterable[files.PathLike],
    *,
    charset: str = "utf-8",
    folding: Folding = PLAIN,
    keep_letters: str = "",
    answers: Collection[str] | None = None,
    watch: Watch | None = None,
) -> Pairs:
    """Each answer, as written, with a clue, in the order of the paths and then of the names in a folder.

    With `answers`, as a grid holds them, only theirs are kept. Reading stops when the `watch` expires.
    """
    grid_letters = "".join(set("".join(answers or ())))
    reader = _Reader(charset, folding.amended(keep_letters).amended(grid_letters), answers, watch or Watch())
    sources = [Path(path) for path in paths]
    for path in sources:
        for each in _files_in(path) if path.is_dir() else [path]:
            files.protect(each)  # even one that the time limit leaves unread
    found: Pairs = []
    for path in sources:
        pairs = reader.folder(path) if path.is_dir() else reader.file(path)
        if not pairs and not reader.watch.expired:
            if answers is None:
                raise InputError(f"{path}: holds no answer with a clue")
            warn(f"{path}: holds no clue for any entry of this grid", WarningKind.SKIPPED)
        found += pairs
    return found


@dataclass(frozen=True)
class _Reader:
    charset: str
    folding: Folding
    answers: Collection[str] | None
    watch: Watch

    def folder(self, folder: Path) -> Pairs:
        """One bad file among years of puzzles is named, and does not stop the rest."""
        if not (paths := _files_in(folder)):
            raise InputError(f"{folder}: holds no answer with a clue")
        pairs: Pairs = []
        for path in paths:
            if self.watch.expired:
                break
            try:
                pairs += self.file(path)
            except InputError as error:
                warn(f"skipped {error}", WarningKind.SKIPPED)
        return pairs

    def file(self, path: Path) -> Pairs:
        if path.suffix.lower() in _OFFICE:
            raise InputError(f"{path}: save it as CSV")
        is_puzzle = path.suffix.lower() in _PUZZLES
        data = files.read_bytes(path, MAX_PUZZLE_BYTES if is_puzzle else MAX_BYTES)
        if is_puzzle:
            return self._of_puzzle(self._puzzle(data, path))
        if len(data) <= _MOST_BYTES_OF_A_TEXT_PUZZLE:
            with suppress(InputError):
                # A table may pass for grid text, which has no clues.
                if (puzzle := self._puzzle(data, path)).clues:
                    return self._of_puzzle(puzzle)
        text = Source(str(path), data, self.charset).text()
        del data  # an archive is large
        return parse_clue_table(text, path, self.folding, self.answers, self.watch)

    def _puzzle(self, data: bytes, path: Path) -> Puzzle:
        with warnings.catch_warnings(action="ignore", category=InputWarning):  # they are about the grid
            return parse_puzzle(data, str(path), charset=self.charset, folding=self.folding)

    def _of_puzzle(self, puzzle: Puzzle) -> Pairs:
        pairs = ((puzzle.grid.typed(slot), puzzle.clues.get(slot.id, "")) for slot in puzzle.grid.slots)
        return reusable(
            (word, clue) for word, clue in pairs if word and (self.answers is None or word in self.answers)
        )


def _files_in(folder: Path) -> list[Path]:
    """Those that may hold clues, in its subfolders too."""
    suffixes = {*_TABLES, *_PUZZLES, *_OFFICE}
    paths = (path for path in sorted(folder.rglob("*")) if path.suffix.lower() in suffixes and path.is_file())
    return [
        path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
