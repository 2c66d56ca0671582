"""Reading text, writing atomically, and finding what ships with the package."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xwsat.errors import InputError

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike, limit: int) -> bytes:
    """The file's content, or stdin's for `-`. More than `limit` bytes is refused."""
    try:
        if os.fspath(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes")
    return data


def decode(data: bytes, source: PathLike, charset: str | None = None) -> str:
    """Bytes as text, less any byte-order mark. `charset` is None for a format that is always UTF-8."""
    try:
        text = data.decode("utf-8" if charset is None else charset)
        if "\0" not in text:
            return text.removeprefix("\ufeff")
        line = text.count("\n", 0, text.index("\0")) + 1
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    except (LookupError, UnicodeError):
        raise InputError(f"unknown charset {charset!r}") from None
    option = ", or give --charset (cp1252 or utf-16, say), which holds for every text file" if charset else ""
    raise InputError(f"{source}:{line}: not {charset or 'utf-8'} text; save it as UTF-8 text{option}")


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    target = Path(os.path.realpath(path))  # unlike resolve(), it does not raise on a loop of links
    draft = target.with_name(f".{target.name[:64]}.{os.urandom(4).hex()}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        file = draft.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def write_bytes(path: PathLike, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def shipped(name: str) -> Path:
    """A file or folder of data/. In a checkout, `encodings` and `instances` are at the root instead."""
    package = Path(__file__).parent
    packed = package / "data" / name
    return packed if packed.exists() else package.parent / name


def cache_folder() -> Path | None:
    """Where files that only save time are kept; None for a user with no home.

    Not from platformdirs, whose import takes longer than reading such a file.
    """
    root = Path(os.environ.get("XDG_CACHE_HOME", ""))
    try:
        return (root if root.is_absolute() else Path.home() / ".cache") / "xwsat"
    except RuntimeError:
        return None
