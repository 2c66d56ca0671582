"""Reading files of bounded size, as bytes, text or TOML."""

import os
import re
import sys
from pathlib import Path
from typing import Any

from xwsat.errors import ErrorKind, InputError
from xwsat.files.places import PathLike
from xwsat.files.protection import STDIN, protect

MAX_TOML_DEPTH = 16  # of the parts of a key, and of brackets; no format of ours needs half of that
_TOML_TOKEN = r"""
    "{3} .*? (?: "{3,5} | \Z )  # a string of several lines, closed or not
  | '{3} .*? (?: '{3,5} | \Z )
  | " [^"\n]* "?                # one of a single line
  | ' [^'\n]* '?
  | \# [^\n]*                   # a comment
  | [\[\]{}.=,\n]               # a mark that nests, or that ends a key
"""


def read_bytes(path: PathLike, limit: int) -> bytes:
    """The file's content, or stdin's for `-`. More than `limit` bytes is refused."""
    protect(path)
    try:
        if os.fspath(path) == STDIN:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}", ErrorKind.FILE) from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes")
    return data


def decode(data: bytes, source: PathLike, charset: str | None = None) -> str:
    """Bytes as text, less any byte-order mark. `charset` is None for a format that is always UTF-8."""
    try:
        text = data.decode("utf-8" if charset is None else charset)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _not_text(source, line, charset) from None
    except (LookupError, UnicodeError):
        raise InputError(f"unknown charset {charset!r}") from None
    if "\0" in text:  # as in a binary file, or UTF-16 that is read as UTF-8
        line = text.count("\n", 0, text.index("\0")) + 1
        raise _not_text(source, line, charset)
    return text.removeprefix("\ufeff")


def _not_text(source: PathLike, line: int, charset: str | None) -> InputError:
    option = ", or give --charset (cp1252 or utf-16, say), which holds for every text file" if charset else ""
    return InputError(f"{source}:{line}: not {charset or 'utf-8'} text; save it as UTF-8 text{option}")


def read_toml(path: PathLike, limit: int) -> dict[str, Any]:
    """The keys of a TOML file of at most `limit` bytes."""
    import tomllib

    text = decode(read_bytes(path, limit), path)
    if line := _too_deep(text):
        raise InputError(f"{path}:{line}: nested too deeply; the limit is {MAX_TOML_DEPTH} levels")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not TOML: {error}") from None
    except (ValueError, OverflowError):
        raise InputError(f"{path}: a value is too large") from None


def _too_deep(toml: str) -> int | None:
    """The first line that passes the limit. tomllib's time and memory grow as the square of a key's parts."""
    toml = toml.replace("\\\\", "__").replace('\\"', "__")  # so that no escape hides a string's end
    brackets = 0
    key_parts = 1
    for token in re.finditer(_TOML_TOKEN, toml, re.DOTALL | re.VERBOSE):
        mark = toml[token.start()]
        if mark in "\"'":  # a string may be a part of a key
            continue
        key_parts = key_parts + 1 if mark == "." else 1
        if mark in "[{":
            brackets += 1
        elif mark in "]}":
            brackets -= 1
        if max(key_parts, brackets) > MAX_TOML_DEPTH:
            return toml.count("\n", 0, token.start()) + 1
    return None
