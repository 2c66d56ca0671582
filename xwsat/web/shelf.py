"""Every puzzle that the editor has held, each in an autosave of its own. Several servers may share them."""

import fcntl
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import platformdirs
from pydantic import ValidationError

from xwsat import files
from xwsat.errors import InputError
from xwsat.formats import MAX_PUZZLE_BYTES, READABLE
from xwsat.web.document import Asked, Document, Strict

VERSION = 2
MAX_BYTES = 4 * MAX_PUZZLE_BYTES
_KEY = re.compile(r"[\w-]{1,64}")


class Autosave(Strict):
    version: int = VERSION
    source: str  # the file or the size that `serve` resumes it for, if any
    file: str = ""  # the path that Save writes
    digest: str = ""  # of the file when it was last read or saved
    unsaved: bool = False  # the document has changed since then
    revision: int = 0
    writer: str = ""  # the page that made this revision
    serial: int = 0  # that page's count of its changes
    asked: Asked = Asked()  # by the command line that last resumed it
    document: Document


def parse_autosave(data: bytes, name: str) -> Autosave:
    try:
        stored = json.loads(data)
        version = stored.get("version") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise InputError(f"{name}: an autosave of version {version}, which needs a newer xwsat")
        state = Autosave.model_validate(stored)
    except (ValidationError, json.JSONDecodeError, UnicodeDecodeError, RecursionError):
        raise InputError(f"{name}: a damaged autosave; move it away to start afresh") from None
    if state.version == 1 and is_savable(state.source):
        state.file = state.source
    return state


def is_savable(name: str) -> bool:
    """Whether its format can be read again."""
    return Path(name).suffix.lower() in READABLE


class Shelf:
    def __init__(self) -> None:
        self.folder = platformdirs.user_data_path("xwsat") / "editor"

    def __contains__(self, key: str) -> bool:
        return bool(_KEY.fullmatch(key)) and self.path(key).is_file()

    def path(self, key: str) -> Path:
        return self.folder / f"{key}.xwsat"

    def dates(self) -> dict[str, float]:
        """When each puzzle last changed, the latest first."""
        keys = (path.stem for path in self.folder.glob("*.xwsat"))
        dates = {key: self.path(key).stat().st_mtime for key in keys if key in self}
        return dict(sorted(dates.items(), key=lambda item: -item[1]))

    def read(self, key: str) -> Autosave:
        if key not in self:
            raise InputError("that puzzle is no longer kept")
        return parse_autosave(files.read_bytes(self.path(key), MAX_BYTES), str(self.path(key)))

    def write(self, key: str, state: Autosave) -> None:
        stored = state.model_dump(exclude={"document"}) | {"document": state.document.plain()}
        files.write_bytes(self.path(key), json.dumps(stored).encode())

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keeps other threads and servers out, from a read to the write that follows from it."""
        with self.lock_file("shelf") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def lock_file(self, name: str) -> IO[str]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            return (self.folder / f"{name}.lock").open("w")
        except OSError as error:
            raise InputError(f"cannot autosave in {self.folder}: {error.strerror}") from None
