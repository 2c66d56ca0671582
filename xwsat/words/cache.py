"""Parsed lists, kept on disk under a hash of everything that decides them.

An entry is a CRC-32, the size of a JSON header, the header, and the arrays that it describes, each at a
multiple of 8 bytes. The CRC covers the entry's name and all that follows it: wrong words would mean wrong
verdicts. Whatever goes wrong here costs only a parse.
"""

import hashlib
import json
import mmap
import os
import struct
import unicodedata
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xwsat import __version__, files
from xwsat.errors import InputError
from xwsat.formats.word_list.source import Source
from xwsat.puzzle.language import Folding
from xwsat.puzzle.wordlist import Spellings, WordList, Words

FORMAT = 7  # raise it with any change to the entry's layout, or to how a line is read or folded
MIN_SOURCE_BYTES = 32 << 10  # less is parsed as fast as it is loaded
MAX_CACHE_BYTES = 512 << 20
_PREFIX = struct.Struct("<II")


class Parsed(NamedTuple):
    words: WordList
    warnings: list[list[str]]  # for each source, without its name, which is no part of the key


def entry_for(sources: Sequence[Source], folding: Folding) -> Path | None:
    if sum(len(source.data) for source in sources) < MIN_SOURCE_BYTES:
        return None
    contents = [(_digest(each.data), _digest(each.affixes), each.charset, each.exact) for each in sources]
    key = ascii((FORMAT, __version__, unicodedata.unidata_version, folding, contents))
    folder = files.cache_folder()
    return folder / "words" / hashlib.sha256(key.encode()).hexdigest() if folder else None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def load(entry: Path) -> Parsed | None:
    try:
        with entry.open("rb") as file:
            # Copy on write, so that the arrays are as writable as freshly parsed ones.
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
        checksum, size = _PREFIX.unpack_from(data)
    except (OSError, ValueError, struct.error):
        return None
    body = data[_PREFIX.size :]
    if _checksum(entry, size, body) != checksum:
        return None
    with suppress(OSError):
        os.utime(entry)  # marks it as used, for `_evict`
    header = json.loads(bytes(body[:size]))
    arrays: list[NDArray[Any]] = []
    offset = size
    for dtype, shape in header["arrays"]:
        offset += -offset % 8
        arrays.append(np.ndarray(shape, dtype, body, offset))
        offset += arrays[-1].nbytes
    text, starts, *tables = arrays
    rows_and_scores = zip(tables[0::2], tables[1::2], strict=True)
    by_length = {rows.shape[1]: Words(rows, scores) for rows, scores in rows_and_scores}
    spellings = Spellings(text, starts, Folding(*header["folding"]))
    return Parsed(WordList(header["alphabet"], by_length, spellings), header["warnings"])


def store(entry: Path, parsed: Parsed) -> None:
    words = parsed.words
    arrays: list[NDArray[Any]] = [words.spellings.text, words.spellings.starts]
    for table in words.by_length.values():
        arrays += [table.rows, table.scores]
    header = {
        "alphabet": words.alphabet,
        "folding": astuple(words.spellings.folding),
        "warnings": parsed.warnings,
        "arrays": [(array.dtype.str, array.shape) for array in arrays],
    }
    body = bytearray(json.dumps(header).encode())
    size = len(body)
    for array in arrays:
        body += bytes(-len(body) % 8)
        body += array.tobytes()
    if len(body) > MAX_CACHE_BYTES:
        return
    with suppress(OSError, InputError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        _evict(entry.parent, MAX_CACHE_BYTES - _PREFIX.size - len(body))
        with files.replacing(entry) as file:
            file.write(_PREFIX.pack(_checksum(entry, size, body), size))
            file.write(body)


def _checksum(entry: Path, header_size: int, body: memoryview | bytearray) -> int:
    so_far = zlib.crc32(f"{entry.name} {header_size}".encode())
    return zlib.crc32(body, so_far)


def _evict(folder: Path, room: int) -> None:
    """Keeps the most recently used entries, as many as fit in `room` bytes."""
    entries = [(path.stat(), path) for path in folder.iterdir()]
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        room -= status.st_size
        if room < 0:
            path.unlink(missing_ok=True)
