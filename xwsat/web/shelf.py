"""Every puzzle that the editor has held, each in an autosave of its own. Several servers may share them."""

import base64
import fcntl
import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import platformdirs
from pydantic import Base64Bytes

from xwsat import files
from xwsat.errors import ErrorKind, InputError
from xwsat.formats import MAX_PUZZLE_BYTES, READABLE
from xwsat.puzzle.language import Folding
from xwsat.puzzle.puzzle import Original
from xwsat.web.document import Asked, Document, Strict
from xwsat.web.notices import catching

VERSION = 3
MAX_BYTES = 4 * MAX_PUZZLE_BYTES
_KEY = re.compile(r"[\w-]{1,64}")


class KeptFile(Strict):
    """An `Original`: the file that a puzzle came from, which has all that the editor does not show."""

    name: str
    data: Base64Bytes
    block: str | None = None
    charset: str = "utf-8"
    kept_letters: str = ""
    language: str = Folding.language
    key: int | str | None = None  # that unlocks a .puz

    @classmethod
    def of(cls, original: Original) -> "KeptFile":
        return cls(
            name=Path(original.name).name,
            data=base64.b64encode(original.data),
            block=original.block,
            charset=original.charset,
            kept_letters=original.folding.kept,
            language=original.folding.language,
            key=original.key,
        )

    def original(self, path: str = "") -> Original:
        folding = Folding(self.kept_letters, self.language)
        return Original(self.name, self.data, self.block, self.charset, folding, key=self.key, path=path)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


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
    kept_file: KeptFile | None = None  # as it was last read or saved
    document: Document

    @property
    def original(self) -> Original | None:
        return self.kept_file.original(self.file) if self.kept_file else None


def parse_autosave(data: bytes, name: str) -> Autosave:
    try:
        stored = json.loads(data)
        version = stored.get("version") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise InputError(f"{name}: an autosave of version {version}, which needs a newer xwsat")
        state = Autosave.model_validate(stored)
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"{name}: a damaged autosave; move it away to start afresh") from None
    if state.version == 1 and is_savable(state.source):
        state.file = state.source
    return state


def is_savable(name: str) -> bool:
    """Whether its format can be read again."""
    return Path(name).suffix.lower() in READABLE


def digest_of(path: Path) -> str:
    """Empty if there is no such file."""
    return hashlib.sha256(files.read_bytes(path, MAX_BYTES)).hexdigest() if path.is_file() else ""


class Shelf:
    """Only the user can read its folder."""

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
        self.write_text(self.path(key).name, json.dumps(stored, default=bytes.decode))

    def read_text(self, name: str) -> str:
        """The text of a file in the folder, or nothing if there is none."""
        path = self.folder / name
        return files.decode(files.read_bytes(path, MAX_BYTES), path) if path.exists() else ""

    def write_text(self, name: str, text: str) -> Path:
        path = self.folder / name
        files.write_bytes(path, text.encode())
        path.chmod(0o600)
        return path

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keeps other threads and servers out, from a read to the write that follows from it."""
        # Warnings are caught both round this and within it, so their lock must always come first.
        with catching, self.lock_file("shelf") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def lock_file(self, name: str) -> IO[str]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.folder.chmod(0o700)
            return (self.folder / f"{name}.lock").open("w")
        except OSError as error:
            raise InputError(f"cannot autosave in {self.folder}: {error.strerror}", ErrorKind.FILE) from None
