"""The work in hand: its autosave, and the file that it came from."""

import fcntl
import hashlib
import json
import threading
from pathlib import Path

import platformdirs
from pydantic import ValidationError

from xwsat import files
from xwsat.errors import InputError, warn
from xwsat.formats import MAX_PUZZLE_BYTES, write_puzzle
from xwsat.web.document import Document, Strict

VERSION = 1
MAX_BYTES = 4 * MAX_PUZZLE_BYTES


class OutOfDateError(Exception):
    """A write would undo a change that the page has not seen."""


class Autosave(Strict):
    version: int = VERSION
    source: str  # the file's path, or the size of a grid that has none
    digest: str = ""  # of the file when it was last read or saved
    unsaved: bool = False  # the document has changed since then
    revision: int = 0
    writer: str = ""  # the page that made this revision
    document: Document


def parse_autosave(data: bytes, name: str) -> Autosave:
    try:
        stored = json.loads(data)
        version = stored.get("version") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise InputError(f"{name}: an autosave of version {version}, which needs a newer xwsat")
        return Autosave.model_validate(stored)
    except (ValidationError, json.JSONDecodeError, UnicodeDecodeError, RecursionError):
        raise InputError(f"{name}: a damaged autosave; move it away to start afresh") from None


class Workspace:
    """Resumes from the autosave of `source`, or else starts from `opened`. Only `save` writes `target`."""

    def __init__(self, source: str, opened: Document, *, target: Path | None, digest: str) -> None:
        self.target, self.key = target, hashlib.sha256(source.encode(errors="replace")).hexdigest()[:16]
        self.path = platformdirs.user_data_path("xwsat") / "editor" / f"{self.key}.xwsat"
        self._writing = threading.Lock()
        self._claim(source)
        self.state = Autosave(source=source, digest=digest, document=opened)
        if self.path.exists():
            self._resume(files.read_bytes(self.path, MAX_BYTES))
        self._store(self.state)

    def _resume(self, data: bytes) -> None:
        stored = parse_autosave(data, str(self.path))
        edited, changed = bool(stored.writer), stored.digest != self.state.digest
        # A new revision stops a page that is still open from writing over the file's new content.
        self.state.revision = stored.revision + changed
        if edited and not changed:
            self.state = stored
        elif edited:
            aside = self.path.with_stem(f"{self.key}-{stored.revision}")
            files.write_bytes(aside, data)
            warn(f"{stored.source} has changed since it was last edited here. To go back, open {aside}")

    def _claim(self, source: str) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._claimed = self.path.with_suffix(".lock").open("w")
            fcntl.flock(self._claimed, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._claimed.close()
            raise InputError(f"{source} is already open in another `xwsat serve`") from None
        except OSError as error:
            raise InputError(f"cannot autosave in {self.path.parent}: {error.strerror}") from None

    def close(self) -> None:
        self._claimed.close()

    def update(self, document: Document, *, key: str, revision: int, writer: str) -> int:
        """Stores a page's document, made from `revision`, and returns the new revision."""
        with self._writing:
            state = self.state
            # A page may have missed the reply to its own last write, if the server was killed just then.
            if key != self.key or (revision != state.revision and writer != state.writer):
                raise OutOfDateError("The puzzle has been changed in another window.")
            changes = {"document": document, "revision": state.revision + 1, "writer": writer}
            self._store(state.model_copy(update=changes | {"unsaved": True}))
            return self.state.revision

    def save(self, *, overwrite: bool) -> None:
        if self.target is None:
            raise InputError("there is no file to save to: export the puzzle")
        with self._writing:
            if not overwrite and digest_of(self.target) not in ("", self.state.digest):
                raise OutOfDateError(f"{self.target.name} has been changed by another program.")
            write_puzzle(self.state.document.puzzle, self.target)
            self._store(self.state.model_copy(update={"digest": digest_of(self.target), "unsaved": False}))

    def _store(self, state: Autosave) -> None:
        stored = state.model_dump(exclude={"document"}) | {"document": state.document.plain()}
        files.write_bytes(self.path, json.dumps(stored).encode())
        self.state = state


def digest_of(path: Path) -> str:
    """Empty if there is no such file."""
    return hashlib.sha256(files.read_bytes(path, MAX_BYTES)).hexdigest() if path.is_file() else ""
