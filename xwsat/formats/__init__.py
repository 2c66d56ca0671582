"""Files to puzzles and back, one module a format.

A format's module is imported only when it is used. It defines `render(puzzle) -> bytes` and, if
it can be read, `parse(data, reading) -> Puzzle`. `amend/` saves a puzzle in the format that it was read from.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from xwsat import files, values
from xwsat.errors import ErrorKind, InputError, WarningKind, cannot_write, some_of, warn
from xwsat.formats.reading import Reading
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.language import PLAIN, Folding
from xwsat.puzzle.puzzle import Original, Puzzle
from xwsat.puzzle.written import read_size

MAX_PUZZLE_BYTES = 16 << 20

_PUZZLES = {
    ".txt": "text",
    ".grid": "text",
    ".csv": "sheet",
    ".puz": "across_lite",
    ".ipuz": "ipuz",
    ".jpz": "jpz",
    ".xd": "xd",
    ".cfp": "cfp",
    ".exolve": "exolve",
}
_PICTURES = {".svg": "pictures.svg", ".png": "pictures.png", ".pdf": "pictures.pdf"}
_WRITERS = _PUZZLES | _PICTURES | {".html": "page"}
READABLE, WRITABLE = tuple(_PUZZLES), tuple(_WRITERS)

PROBLEM_EXTENSIONS = (".toml", ".dzn")
WHAT_IS_READ = f"xwsat reads {' '.join(READABLE)}, Across Lite text, and the JSON of Phil and XWord Info"
_SUGGESTED = {".xml": "jpz", ".json": "ipuz", ".xw": "newspaper_json"}  # if the content does not say
_NOT_READ = {".qxw": "Qxw", ".ccw": "Crossword Compiler"}

# How each format starts, for stdin and for names that do not say.
_PROLOGUE = rb"(?s)(?>\s*(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>))*+\s*"
_SIGNATURES = {
    "across_lite": rb"(?s)..ACROSS&DOWN\0|(?i:\s*<ACROSS PUZZLE)",
    "cfp": _PROLOGUE + rb"<CROSSFIRE",
    "jpz": _PROLOGUE + rb"<(\w+:)?(crossword|rectangular-puzzle|instance)|PK\x03\x04|\s*<\?xml(?!.*<html)",
    "ipuz": rb'\s*(ipuz\()?\s*\{\s*"',
    "xd": rb"(?i)\s*## (metadata|grid)\s",
}


def is_problem_file(path: files.PathLike) -> bool:
    return os.fspath(path).lower().endswith(PROBLEM_EXTENSIONS)


def read_puzzle(
    path: files.PathLike,
    *,
    block: str | None = None,
    charset: str = "utf-8",
    verbatim: bool = False,
    key: int | str | None = None,
    folding: Folding = PLAIN,
    keep_letters: str = "",
    language: str | None = None,
) -> Puzzle:
    """The puzzle in a file. `-` reads stdin, and `5x7` stands for an open grid of 5 rows.

    Letters fold as those of a word list do, unless `verbatim` keeps a puzzle file's as they are.
    `key` unlocks a .puz; without it, a locked one has no letters.
    """
    name, folding = os.fspath(path), folding.amended(keep_letters, language)
    if size := read_size(name):
        return Puzzle(Grid.open(*size), folding=folding)
    if is_problem_file(name):
        from xwsat.formats.problem import read_stored

        file = read_stored(path, folding, language)
        return Puzzle(file.grid, title=file.title, folding=file.folding)
    data = files.read_bytes(path, MAX_PUZZLE_BYTES)
    name = "stdin" if name == "-" else name
    whole_path = "" if os.fspath(path) == "-" else os.path.realpath(path)
    return _parsed(Original(name, data, block, charset, folding, verbatim, key, whole_path))


def parse_puzzle(
    data: bytes,
    name: str,
    *,
    block: str | None = None,
    charset: str = "utf-8",
    folding: Folding = PLAIN,
    verbatim: bool = False,
    key: int | str | None = None,
) -> Puzzle:
    """The puzzle in a file's content. `name` gives the format and heads messages; no file is opened."""
    return _parsed(Original(name, data, block, charset, folding, verbatim, key))


def _parsed(file: Original) -> Puzzle:
    reader = import_module(f"xwsat.formats.{format_of(file.name, file.data)}")
    puzzle: Puzzle = reader.parse(file.data, Reading.of(file))
    return replace(puzzle, original=file, folding=file.folding)


def format_of(name: str, data: bytes) -> str:
    """The module that reads a file."""
    extension = Path(name).suffix.lower()
    if len(data) > MAX_PUZZLE_BYTES:
        raise InputError(f"{name}: larger than the limit of {MAX_PUZZLE_BYTES:,} bytes")
    if extension in _PICTURES:
        raise InputError(f"{name}: {extension} files are written but not read")
    if extension in PROBLEM_EXTENSIONS:
        raise InputError(f"{name}: a problem file is read only from its path")
    if program := _NOT_READ.get(".qxw" if data.startswith(b"#QXW") else extension):
        raise InputError(f"{name}: this is {program}'s own format, which is not read. {WHAT_IS_READ}")
    module = _PUZZLES.get(extension, "text")
    if module in ("text", "sheet"):
        module = _recognised(data) or _SUGGESTED.get(extension, "text")
    if extension in (".html", ".htm") and module != "exolve":
        raise InputError(
            f"{name}: {extension} files are written but not read, unless they hold an Exolve puzzle"
        )
    return module


def _recognised(data: bytes) -> str | None:
    start = data[:2000].removeprefix(b"\xef\xbb\xbf")
    found = next((module for module, sign in _SIGNATURES.items() if re.match(sign, start)), None)
    if found == "ipuz" and b'"dimensions"' not in data and b'"size"' in data and b'"grid"' in data:
        return "newspaper_json"
    return found or ("exolve" if b"exolve-grid" in data else None)  # which a page may hold anywhere


def check_writable(path: files.PathLike) -> None:
    """Refuses, before any long work, a path that `write_puzzle` would refuse."""
    target = Path(path)
    if target.suffix.lower() not in _WRITERS:
        raise InputError(f"cannot write {path}: its extension must be one of {' '.join(WRITABLE)}")
    try:
        folder = Path(os.path.realpath(path)).parent
        if not folder.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {target.parent}", ErrorKind.FILE)
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file", ErrorKind.FILE)
    except OSError as error:
        raise cannot_write(path, error) from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {path}: its folder is read-only", ErrorKind.FILE)


def render_puzzle(puzzle: Puzzle, extension: str, solved: bool = True) -> bytes:
    """The content of a file with this extension, which holds the answers only if `solved`.

    In the format that the puzzle was read from, it keeps all of that file that was not edited.
    """
    values.instance(puzzle, "writing a puzzle", Puzzle)
    extension = "." + extension.lower().removeprefix(".")
    if extension not in _WRITERS:
        raise InputError(f"unknown format {extension}: choose from {' '.join(WRITABLE)}")
    original = puzzle.original
    if original is None or not _is_own_format(original, extension):
        return _afresh(puzzle, extension, solved)
    from xwsat.formats import amend

    if solved:
        try:
            return amend.amended(puzzle, original)
        except amend.WouldLoseError as error:
            warn(f"of {original.name}, this copy leaves out {error}", WarningKind.LOST)
    elif left_out := amend.unmodelled(original):  # any of which might give an answer away
        warn(f"of {original.name}, a blank copy leaves out {left_out}", WarningKind.LOST)
    return _afresh(puzzle, extension, solved)


def _is_own_format(original: Original, extension: str) -> bool:
    """A copy of grid text does not count: it is the bare grid, for programs to read."""
    is_puzzle_file = _PUZZLES.get(extension, "text") not in ("text", "sheet")
    return is_puzzle_file and Path(original.name).suffix.lower() == extension


def _afresh(puzzle: Puzzle, extension: str, solved: bool) -> bytes:
    render = import_module(f"xwsat.formats.{_WRITERS[extension]}").render
    if extension == ".exolve":
        data: bytes = render(puzzle, solved)
    else:
        data = render(puzzle if solved else puzzle.unsolved())
    return data


def _over_itself(
    puzzle: Puzzle, original: Original, path: files.PathLike, solved: bool, force: bool
) -> bytes:
    from xwsat.formats import amend

    lost = "its answers"
    if solved:
        try:
            return amend.amended(puzzle, original)
        except amend.WouldLoseError as error:
            lost = str(error)
    if amend.is_locked(original):
        advice = "save it under another name, or open it with its key"
        raise InputError(f"saving over {path} would lose its locked answers; {advice}", ErrorKind.FILE)
    if not force:
        advice = "Save it under another name"
        raise InputError(f"saving over {path} would lose {lost}. {advice}", ErrorKind.WOULD_LOSE)
    return _afresh(puzzle, Path(path).suffix.lower(), solved)


def _is_file(original: Original, path: files.PathLike) -> bool:
    """Whether the path is the file that was read. One that came with no path is known by its content."""
    target = Path(path)
    try:
        if original.path:
            return target.samefile(original.path)
        return target.stat().st_size == len(original.data) and target.read_bytes() == original.data
    except OSError:
        return False


def write_puzzle(puzzle: Puzzle, path: files.PathLike, *, solved: bool = True, force: bool = False) -> None:
    """Writes the format that the extension names, with the answers only if `solved`.

    The file that the puzzle was read from keeps all that was not edited. Where it cannot, the error has the
    kind `WOULD_LOSE` and nothing is written, unless `force` is given. Not even that erases locked answers.
    """
    check_writable(path)
    values.instance(puzzle, "writing a puzzle", Puzzle)
    original = puzzle.original
    if original and _is_file(original, path):
        data = _over_itself(puzzle, original, path, solved, force)
    else:
        data = render_puzzle(puzzle, Path(path).suffix, solved)
    files.write_bytes(path, data)
    suffix = Path(path).suffix.lower()
    # A picture with no clue at all is a picture of the grid.
    if suffix in (".html", ".pdf") or (suffix in _PICTURES and puzzle.clues):
        _warn_unclued(puzzle, path)


def render_manuscript(puzzle: Puzzle, contact: Sequence[str] = ()) -> bytes:
    """The PDF that newspapers ask for. `contact` has the lines that go under the author's name."""
    from xwsat.formats.pictures.manuscript import manuscript_pages
    from xwsat.formats.pictures.pdf import document

    lines = [contact] if isinstance(contact, str) else values.items(contact, "contact")
    values.instance(puzzle, "a manuscript", Puzzle)
    return document(manuscript_pages(puzzle, [values.text(line, "contact") for line in lines]), puzzle)


def write_manuscript(puzzle: Puzzle, path: files.PathLike, contact: Sequence[str] = ()) -> None:
    """Writes the PDF that newspapers ask for. `contact` has the lines that go under the author's name."""
    if Path(path).suffix.lower() != ".pdf":
        raise InputError(f"cannot write {path}: a manuscript is a .pdf")
    files.write_bytes(path, render_manuscript(puzzle, contact))
    _warn_unclued(puzzle, path)
    if lacking := [name for name, text in (("--author", puzzle.author), ("--contact", contact)) if not text]:
        warn(
            f"{path}: editors want the author's name, address and email; add {' and '.join(lacking)}",
            WarningKind.FLAW,
        )


def _warn_unclued(puzzle: Puzzle, path: files.PathLike) -> None:
    grid = puzzle.grid
    unclued = [slot for slot in grid.slots if not puzzle.clues.get(slot.id, "").strip()]
    if not unclued:
        return
    if len(unclued) == len(grid.slots):
        which, how = "any entry", "`xwsat clue PUZZLE` writes clues"
    else:
        which = some_of([f"{slot.id} {grid.typed(slot) or ''}".strip() for slot in unclued], 10)
        how = "`xwsat clue PUZZLE --from FILE` adds your own from a table of answers and clues"
    warn(
        f"{path} has no clue for {which}. {how}, or type them in with `xwsat serve PUZZLE`", WarningKind.FLAW
    )
