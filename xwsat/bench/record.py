"""The result of one run, and the JSON Lines file that such records are appended to."""

import json
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin

from xwsat import files
from xwsat.errors import InputError, warn

VERSION = 1
MAX_BYTES = 1 << 30
VERDICTS = ("filled", "unfillable")
_START = b'{"version": '


@dataclass(frozen=True, kw_only=True)
class Record:
    key: str  # a hash of all that decides the run, by which it is resumed
    instance: str
    family: str
    entrant: str
    seed: int
    task: str
    status: str  # a verdict, or unknown, refused, error or wrong
    note: str = ""
    count: int | None = None
    known_status: str | None = None
    known_count: int | None = None
    wall_seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_mb: float = 0.0
    mean_score: float | None = None
    timeout: float
    clock: str
    memory_mb: float
    digest: str  # of the problem
    cells: int
    words: int  # that a fill may use
    propagated: float | None = None  # the share of the slots' words that arc consistency removes
    stats: dict[str, float] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    grid: list[str] = field(default_factory=list)
    depths: list[list[float]] = field(default_factory=list)  # seconds and depth, of the backtracker

    @property
    def decided(self) -> bool:
        return self.status in VERDICTS

    @property
    def seconds(self) -> float:
        return self.cpu_seconds if self.clock == "cpu" else self.wall_seconds

    @property
    def penalised(self) -> float:
        return self.seconds if self.decided else 2 * self.timeout


def read_records(path: Path) -> list[Record]:
    return _parse(files.read_bytes(path, MAX_BYTES), path)[0]


def _parse(data: bytes, path: Path) -> tuple[list[Record], int]:
    """The records, and the number of bytes before a line that a killed run left unfinished."""
    records: list[Record] = []
    lines = data.split(b"\n")
    for number, line in enumerate(lines, 1):
        try:
            text = line.decode("utf-8-sig")
            if not text.strip():
                continue
            keys = json.loads(text)
        except (ValueError, RecursionError):
            if number == len(lines) and _START.startswith(line[: len(_START)]):
                warn(f"{path}:{number}: skipped an unfinished line")
                return records, len(data) - len(line)
            raise InputError(f"{path}:{number}: not a line of results in JSON") from None
        records.append(_record(keys, f"{path}:{number}"))
    return records, len(data)


def _record(keys: Any, where: str) -> Record:
    if not isinstance(keys, dict) or "version" not in keys:
        raise InputError(f"{where}: not a result of xwsat compare")
    if keys["version"] != VERSION:
        raise InputError(f"{where}: this xwsat reads results of version {VERSION}, not {keys['version']!r}")
    for each in fields(Record):
        if each.name not in keys or not _fits(keys[each.name], each.type):
            raise InputError(f"{where}: {each.name} is missing, or of the wrong kind")
    return Record(**{each.name: keys[each.name] for each in fields(Record)})


def _fits(value: Any, kind: Any) -> bool:
    if get_origin(kind) is UnionType:
        return any(_fits(value, each) for each in get_args(kind))
    if container := get_origin(kind):
        items = value.values() if isinstance(value, dict) else value
        return type(value) is container and all(_fits(item, get_args(kind)[-1]) for item in items)
    if kind is float:
        return type(value) is int or (type(value) is float and math.isfinite(value))
    return type(value) is kind


@contextmanager
def journal(path: Path | None) -> Iterator[tuple[list[Record], Callable[[Record], None]]]:
    """The records that the file holds, and a way to add one. With no file, nothing is kept."""
    if path is None:
        yield [], lambda _: None
        return
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    data = files.read_bytes(path, MAX_BYTES) if path.exists() else b""
    records, whole = _parse(data, path)

    def append(text: bytes) -> None:
        try:
            with path.open("ab") as file:
                file.write(text)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None

    append(b"")
    if whole < len(data):
        os.truncate(path, whole)
    elif data and not data.endswith(b"\n"):
        append(b"\n")
    yield records, lambda record: append(json.dumps({"version": VERSION} | asdict(record)).encode() + b"\n")
