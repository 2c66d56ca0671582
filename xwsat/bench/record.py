"""The result of one run, and the JSON Lines file that such records are appended to."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin

from xwsat import files
from xwsat.errors import InputError, WarningKind, cannot_write, warn

VERSION = 2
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
    # A stored record may lack the keys from here on.
    decided_by: str | None = None  # the part of xwsat's search that settled it
    best_by: str | None = None  # the measure, under the task `best`; the rest are of that task too
    objective: float | None = None  # as the oracle finds it in the fill
    weak: int | None = None  # entries under 50, which the measure `score` puts first
    bound: float | None = None
    optimal: bool = False
    known_objective: float | None = None
    values: list[list[float]] = field(default_factory=list)  # seconds and value, as the entrant told them
    limit: str | None = None  # the one that it passed: time, memory or output
    presolve: bool | None = None  # for xwsat: whether arc consistency ran before the encoding
    stage_clock: str = "wall"  # of the seconds in `stats`

    @property
    def has_verified_fill(self) -> bool:
        """A count need not come with one."""
        return self.status == "filled" and (self.task != "count" or self.mean_score is not None)

    @property
    def decided(self) -> bool:
        """Under the task `best`, a fill decides nothing until it is proved optimal."""
        return self.status in VERDICTS and (self.task != "best" or self.optimal or self.status != "filled")

    @property
    def merit(self) -> tuple[float, ...]:
        """Greater for a better fill, and least with none."""
        if self.objective is None or self.status == "wrong":
            return ()
        return -(self.weak or 0), self.objective

    @property
    def value_text(self) -> str:
        return f"{self.objective:.12g}" + (f" ({self.weak} weak)" if self.weak else "")

    @property
    def seconds(self) -> float:
        return self.cpu_seconds if self.clock == "cpu" else self.wall_seconds

    @property
    def penalised(self) -> float:
        return self.seconds if self.decided else 2 * self.timeout


def grouped(records: Iterable[Record], by: Callable[[Record], str]) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(by(record), []).append(record)
    return groups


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
                warn(f"{path}:{number}: skipped an unfinished line", WarningKind.SKIPPED)
                return records, len(data) - len(line)
            raise InputError(f"{path}:{number}: not a line of results in JSON") from None
        records.append(_record(keys, f"{path}:{number}"))
    return records, len(data)


def _record(keys: Any, where: str) -> Record:
    if not isinstance(keys, dict) or "version" not in keys:
        raise InputError(f"{where}: not a result of xwsat compare")
    if (version := keys["version"]) not in range(1, VERSION + 1):
        raise InputError(f"{where}: this xwsat reads results of versions 1 to {VERSION}, not {version!r}")
    names = [each.name for each in fields(Record)]
    required = names[: names.index("decided_by")]
    for each in fields(Record):
        sound = fits(keys[each.name], each.type) if each.name in keys else each.name not in required
        if not sound:
            raise InputError(f"{where}: {each.name} is missing, or of the wrong kind")
    record = Record(**{name: keys[name] for name in names if name in keys})
    if [] in (*record.depths, *record.values):
        raise InputError(f"{where}: a point of its depths or values is empty")
    return record if version == VERSION else _from_version_1(record)


def _from_version_1(record: Record) -> Record:
    """That format names a limit only in the note; and its xwsat ran arc consistency before every recipe."""
    limit = next((name for name in ("time", "memory", "output") if record.note == f"{name} limit"), None)
    solved_by_xwsat = "xwsat" in record.versions and not record.depths
    return replace(record, limit=limit, presolve=solved_by_xwsat or None)


def fits(value: Any, kind: Any) -> bool:
    """Whether a value from JSON is of the type that a field declares."""
    if get_origin(kind) is UnionType:
        return any(fits(value, each) for each in get_args(kind))
    if container := get_origin(kind):
        items = value.values() if isinstance(value, dict) else value if type(value) is list else ()
        return type(value) is container and all(fits(item, get_args(kind)[-1]) for item in items)
    if kind is float:
        return type(value) in (int, float) and abs(value) <= sys.float_info.max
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
            raise cannot_write(path, error) from None

    append(b"")
    if whole < len(data):
        os.truncate(path, whole)
    elif data and not data.endswith(b"\n"):
        append(b"\n")
    yield records, lambda record: append(json.dumps({"version": VERSION} | asdict(record)).encode() + b"\n")
