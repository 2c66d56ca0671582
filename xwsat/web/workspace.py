"""What one `xwsat serve` does with the shelf: the puzzle that its command resumes, and the windows' writes.

Each window names its own puzzle, and each puzzle its own file, so no window can save over another's.
"""

import fcntl
import hashlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from xwsat.errors import InputError, WarningKind, warn
from xwsat.web.context import Context
from xwsat.web.document import Document, Strict
from xwsat.web.saving import Consent, path_for, saved
from xwsat.web.shelf import Autosave, KeptFile, Shelf
from xwsat.web.upgrade import upgraded


class OutOfDateError(Exception):
    """A write would undo a change that the page has not seen."""


class Update(Strict):
    document: Document
    key: str
    revision: int  # that the document was made from
    writer: str = Field(min_length=1, max_length=100)
    serial: int = 0


class Workspace:
    """`opened` is what the command names, as it is now. Only `save` writes outside the shelf."""

    def __init__(self, opened: Autosave, context: Context) -> None:
        self.shelf, self.folder = Shelf(), Path.cwd()
        self._opened, self._context = opened, context
        self._names_file = bool(opened.file or opened.digest)
        self._first_key = hashlib.sha256(opened.source.encode(errors="replace")).hexdigest()[:16]
        self._claim()
        if self._first_key in self.shelf:
            self.shelf.read(self._first_key)  # if it is unusable, say so, and do not pass it over
        with self.shelf.alone():
            self._key = self._resumed = self._resume()

    @property
    def key(self) -> str:
        """Of the puzzle that a new window shows."""
        with self.shelf.alone():
            if self._key not in self.shelf:
                self._key = self._resume()
            return self._key

    @property
    def command(self) -> str:
        """The same after a restart, unless the command or its file is another."""
        return self._resumed if self._names_file else self._first_key

    def puzzles(self) -> Iterator[tuple[str, float, Autosave]]:
        """Each key with its date, the latest first."""
        for key, date in self.shelf.dates().items():
            try:
                yield key, date, self.shelf.read(key)
            except InputError as error:
                warn(str(error), WarningKind.SKIPPED)

    def open(self, key: str) -> Autosave:
        """The puzzle, in this version, and with what the command line asks that it did not ask before."""
        with self.shelf.alone():
            stored = self.shelf.read(key)
            state = upgraded(stored, self._context)
            if key == self._resumed and state.asked != (asked := self._opened.asked):
                document = asked.applied(state.document, state.asked, self._context.folding)
                state = state.model_copy(update={"document": document, "asked": asked})
            if state.document != stored.document:
                state = state.model_copy(update={"revision": state.revision + 1, "writer": "the command"})
            if state != stored:
                self.shelf.write(key, state)
            return state

    def add(self, document: Document, kept_file: KeptFile | None = None) -> str:
        """Shelves a new puzzle, which Save has no file for. A command that names none resumes the latest."""
        source = "" if self._names_file else self._opened.source
        state = Autosave(source=source, asked=self._opened.asked, kept_file=kept_file, document=document)
        key = _new_key()
        self._store(key, state)
        return key

    def set_aside(self, key: str) -> None:
        """Shelves a copy of the puzzle as it is, which no command resumes."""
        state = self.open(key)
        copy = Autosave(source="", kept_file=state.kept_file, document=state.document)
        self._store(_new_key(), copy)

    def remove(self, key: str) -> None:
        with self.shelf.alone():
            if key in self.shelf:
                self.shelf.path(key).unlink()

    def update(self, update: Update) -> int:
        """Stores a page's document, and returns its revision."""
        with self.shelf.alone():
            state = self._current(update.key)
            # A page may have missed the reply to its own last write, if the server was killed just then.
            own = update.writer == state.writer
            if update.revision != state.revision and not own:
                if update.document == state.document:
                    return state.revision
                raise OutOfDateError("The puzzle has been changed in another window.")
            if own and update.serial < state.serial:  # overtaken on its way
                return state.revision
            changes = dict(update) | {"revision": state.revision + 1, "unsaved": True}
            del changes["key"]
            self._store(update.key, state.model_copy(update=changes))
            return state.revision + 1

    def save(self, key: str, revision: int, name: str | None, consent: Consent) -> Autosave:
        """Writes that revision to the puzzle's file, or to a file of that name, which is then its file."""
        with self.shelf.alone():
            state = self._current(key)
            if revision != state.revision:
                raise OutOfDateError("The puzzle has been changed in another window.")
            if name is None and not state.file:
                raise InputError("the puzzle has no file yet: give it a name, or export it")
            target = Path(state.file) if name is None else path_for(name, self.folder, self._context)
            state = saved(state, target, consent, self._context)
            self._store(key, state)
            return state

    def _current(self, key: str) -> Autosave:
        if key not in self.shelf:
            raise OutOfDateError("The puzzle has been removed in another window.")
        return upgraded(self.shelf.read(key), self._context)

    def _store(self, key: str, state: Autosave) -> None:
        self.shelf.write(key, state)
        if not self._names_file and state.source == self._opened.source:
            self._key = key

    def _resume(self) -> str:
        """The key of the latest work that the command can go on with, or else of a fresh puzzle."""
        opened = self._opened
        earlier_work: Path | None = None
        for key, _, state in self.puzzles():
            source = state.file if self._names_file and state.file else state.source
            if source != opened.source:
                continue
            if not self._names_file or (state.digest == opened.digest and not _unlocks(opened, state)):
                return key
            if state.writer and not earlier_work:
                earlier_work = self.shelf.path(key)
        if earlier_work:
            warn(
                f"{opened.source} has changed. The work on it before that is under Puzzles, "
                f"in {earlier_work}",
                WarningKind.READ_AS,
            )
        key = _new_key() if self._first_key in self.shelf else self._first_key
        self.shelf.write(key, opened)
        return key

    def _claim(self) -> None:
        self._claimed = self.shelf.lock_file(self._first_key)
        try:
            fcntl.flock(self._claimed, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._claimed.close()
            raise InputError(f"{self._opened.source} is already open in another `xwsat serve`") from None
        os.register_at_fork(after_in_child=self._claimed.close)  # or the claim would outlast the server


def _new_key() -> str:
    return secrets.token_hex(8)


def _unlocks(opened: Autosave, state: Autosave) -> bool:
    """Whether the command has a key to the file, and so answers, that this work was begun without."""
    new_key, old_key = (each.kept_file and each.kept_file.key for each in (opened, state))
    return bool(new_key and not old_key)
