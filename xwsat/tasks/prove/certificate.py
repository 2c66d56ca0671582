"""The folder that holds a certificate, and the CNF that its inputs stand for."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from xwsat import __version__, files
from xwsat.compiler import compile_problem
from xwsat.compiler.compilation import Compilation
from xwsat.encode.formula import Formula
from xwsat.encode.recipe import Recipe
from xwsat.errors import InputError, SolverError
from xwsat.formats.problem import MAX_BYTES, read_problem, write_problem
from xwsat.puzzle.problem import Problem

FORMAT = "xwsat certificate"
VERSION = 1  # of the folder and its manifest
# Names the way from inputs to CNF, down to the byte. Stored certificates depend on it: a change to the
# compiler or the encoder that alters any CNF needs a new number, and `derive` must still give the old ones.
DERIVATION = 1

MANIFEST, PROBLEM, WORDS, CNF, PROOF = (
    "manifest.json",
    "problem.toml",
    "words.txt",
    "problem.cnf",
    "proof.drat",
)
SIGNED = (PROBLEM, WORDS, CNF, PROOF)
_MAX_MANIFEST_BYTES = 1 << 16


def derive(problem: Problem) -> tuple[Compilation, Formula]:
    """The whole problem as CNF. It lacks only the values that a requirement rules out by itself."""
    compilation = compile_problem(problem)
    model = compilation.model
    return compilation, Formula(model, model.domains(), Recipe(tables="words", unique="per_word"))


def write_inputs(problem: Problem, folder: Path) -> Problem:
    """Stores the problem, and returns it as a checker will read it."""
    (folder / WORDS).touch()  # even for a list with no words
    write_problem(problem, folder / PROBLEM, words_file=WORDS)
    stored = read_inputs(folder)
    if len(stored.words) != len(problem.words) or stored.grid.slots != problem.grid.slots:
        raise SolverError("the problem does not read back as it was written, which is a fault in xwsat")
    return stored


def read_inputs(folder: Path) -> Problem:
    """The stored problem. Nothing outside the folder is read: no other list, and no cache."""
    stored = read_problem(folder / PROBLEM)
    named = [Path(name) for name in stored.word_lists]
    if named not in ([], [folder / WORDS]) or (stored.inline_words or "").strip():
        raise InputError(f"{PROBLEM} takes words from somewhere other than {WORDS}")
    words = files.decode(files.read_bytes(folder / WORDS, MAX_BYTES), WORDS)
    if not named and (words or stored.inline_words is None):
        raise InputError(f"{PROBLEM} does not take its words from {WORDS}")
    return replace(stored, word_lists=(), inline_words=words).problem


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_manifest(folder: Path, stats: Mapping[str, float]) -> None:
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "derivation": DERIVATION,
        "written_by": f"xwsat {__version__}",
        "sha256": {name: digest(folder / name) for name in SIGNED},
        "stats": stats,
    }
    files.write_bytes(folder / MANIFEST, f"{json.dumps(manifest, indent=2)}\n".encode())


def read_manifest(folder: Path) -> dict[str, Any]:
    """The manifest, of any version."""
    require_file(folder, MANIFEST)
    try:
        manifest = json.loads(files.read_bytes(folder / MANIFEST, _MAX_MANIFEST_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{MANIFEST} cannot be read: {error}") from None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise InputError(f"{MANIFEST} is not that of an xwsat certificate")
    return manifest


def require_file(folder: Path, name: str) -> None:
    if (folder / name).is_symlink():
        raise InputError(f"{name} is a link, and a certificate holds its own files")
    if not (folder / name).is_file():
        raise InputError(f"{name} is missing")


def require_replaceable(path: files.PathLike) -> Path:
    """Refuses a place where writing a certificate would destroy anything but another."""
    target = Path(path).resolve()
    try:
        if target == Path.cwd():
            raise InputError(
                f"cannot write {path}: a certificate needs a folder of its own, not the current one"
            )
        held = list(target.iterdir()) if target.exists() else []
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    try:
        if others := [each.name for each in held if each.name not in (MANIFEST, *SIGNED) or each.is_dir()]:
            raise InputError(f"it holds {min(others)}")
        if held:
            read_manifest(target)
    except InputError as error:
        raise InputError(f"{path} is not just a certificate, so it is left alone: {error}") from None
    return target


@contextmanager
def drafting(path: files.PathLike) -> Iterator[Path]:
    """A new folder, which takes the place of `path` if it has a manifest by the end, and else is removed."""
    target = require_replaceable(path)
    draft = target.with_name(f".{target.name[:64]}.{os.urandom(4).hex()}.part")
    old = draft.with_suffix(".old")
    try:
        draft.mkdir(parents=True)
        yield draft
        if (draft / MANIFEST).exists():
            if require_replaceable(path).exists():
                target.rename(old)
            draft.rename(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        for leftover in (draft, old):
            shutil.rmtree(leftover, ignore_errors=True)
