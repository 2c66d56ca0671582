"""Results as the keys that `--json` prints. docs/commands.md lists them."""

from collections.abc import Iterable, Mapping
from typing import Any

from xwsat.formats.grid_text import grid_rows
from xwsat.puzzle.dupes import Dupe
from xwsat.puzzle.fill import Entry, Fill
from xwsat.puzzle.grid import Position
from xwsat.puzzle.puzzle import Puzzle
from xwsat.settings import Settings
from xwsat.tasks.result import Result

Keys = dict[str, Any]


def fill_json(fill: Fill, clues: Mapping[str, str]) -> Keys:
    entries = []
    for entry in fill.entries:
        keys = {"id": entry.slot.id, "word": entry.word, "score": _number(entry.score)}
        if entry.slot.id in clues:
            keys["clue"] = clues[entry.slot.id]
        entries.append(keys)
    return {"grid": grid_rows(fill.grid), "entries": entries}


def result_json(result: Result, source: Puzzle | None = None) -> Keys:
    """The keys that apply to this result and its first fill."""
    keys: Keys = {"status": result.status}
    if result.fill:
        keys |= fill_json(result.fill, kept_clues(result.fill, source))
    if_known = {
        "count": result.count,
        "objective": _number(result.objective),
        "bound": _number(result.bound),
        "optimal": result.optimal,
        "conflict": result.conflict,
        "reason": result.reason,
        "decided_by": result.decided_by,
    }
    keys |= {key: value for key, value in if_known.items() if value is not None}
    keys["stats"] = {name: _number(round(value, 4)) for name, value in result.stats.items()}
    return keys


def settings_json(settings: Settings) -> Keys:
    """Whether presolve ran, which a comparison of encodings must know. The reference backend has none."""
    if settings.backend == "reference":
        return {}
    return {"presolve": settings.recipe.presolve}


def kept_clues(fill: Fill, source: Puzzle | None) -> Mapping[str, str]:
    """The clues of those entries of `source` that the fill still has."""
    if source is None or not source.clues:
        return {}
    return source.with_grid(fill.grid).clues


def entries_json(entries: Iterable[Entry]) -> list[Keys]:
    return [{"id": entry.slot.id, "word": entry.word} for entry in entries]


def dupes_json(dupes: Iterable[Dupe]) -> list[Keys]:
    return [{"entries": [dupe.first.slot.id, dupe.second.slot.id], "stem": dupe.stem} for dupe in dupes]


def cells_json(cells: Iterable[Position]) -> list[Keys]:
    return [{"row": row + 1, "column": column + 1} for row, column in cells]


def _number(value: float | None) -> float | None:
    """A whole number is written with no decimal point."""
    if value is not None and value == int(value):
        return int(value)
    return value
