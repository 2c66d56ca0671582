"""What a WORDS argument names, and the text in it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from xwsat import files
from xwsat.errors import InputError

MAX_BYTES = 256 << 20
BUILT_IN = "builtin"
DOWNLOADS = {
    "cwl": "https://raw.githubusercontent.com/Crossword-Nexus/collaborative-word-list/HEAD/xwordlist.dict"
}


class Source(NamedTuple):
    name: str
    data: bytes
    charset: str

    def text(self) -> str:
        """The content, unpacked and decoded, with every kind of line end as a newline."""
        if self.data.startswith(b"PK\x03\x04"):
            raise InputError(f"{self.name}: a zip file or workbook; save the list as text or CSV")
        data = self._gunzip() if self.data.startswith(b"\x1f\x8b") else self.data
        text = files.decode(data, self.name, self.charset)
        for end in ("\r\n", "\r", "\x85", "\u2028", "\u2029"):
            text = text.replace(end, "\n")
        return text

    def _gunzip(self) -> bytes:
        import gzip
        import io
        import zlib

        try:
            with gzip.GzipFile(fileobj=io.BytesIO(self.data)) as file:
                data = file.read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{self.name}: a damaged gzip file ({error})") from None
        if len(data) > MAX_BYTES:
            raise InputError(f"{self.name}: unpacks to more than the limit of {MAX_BYTES:,} bytes")
        return data


def download_path(name: str) -> Path:
    from platformdirs import user_data_path

    return user_data_path("xwsat", appauthor=False) / f"{name}.dict"


def named_list(path: files.PathLike) -> Path | None:
    """Where the list is kept, if `path` is a name such as `cwl`. A file of that name comes first."""
    name = os.fspath(path)
    if name not in (BUILT_IN, *DOWNLOADS) or Path(name).is_file():
        return None
    if name == BUILT_IN:
        return files.shipped("words.txt.gz")
    if not (kept := download_path(name)).exists():
        raise InputError(f"{name}: no such file; `xwsat words get {name}` downloads the list of that name")
    return kept


def read_sources(paths: Sequence[files.PathLike], charset: str) -> list[Source]:
    """`charset` is for the user's own files: the named lists are always UTF-8."""
    if not paths:
        return [Source(BUILT_IN, files.read_bytes(files.shipped("words.txt.gz"), MAX_BYTES), "utf-8")]
    sources = []
    for path in paths:
        kept = named_list(path)
        data = files.read_bytes(kept or path, MAX_BYTES)
        sources.append(Source(os.fspath(path), data, "utf-8" if kept else charset))
    return sources
