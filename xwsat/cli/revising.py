"""A revision's options as text and as JSON."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from xwsat.cli.json_keys import Keys, cells_json, dupes_json, entries_json, fill_json, kept_clues
from xwsat.cli.listing import aligned
from xwsat.puzzle.grid import Grid, Position, describe
from xwsat.puzzle.puzzle import Puzzle
from xwsat.tasks.revise.option import EntryChange, Option

_GAP = "    "


def change_lines(option: Option) -> list[str]:
    """Such as `63A ESSE -> ESTE 50 foreign`, in columns."""
    return aligned([_columns(change) for change in option.changes], gap=" ")


def _columns(change: EntryChange) -> tuple[str, ...]:
    entry = change.entry
    score = "" if entry.score is None else f"{entry.score:g}"
    return entry.slot.id, "+".join(change.old), "->", entry.word, score, ", ".join(change.classes)


def flaw_lines(option: Option) -> Iterator[str]:
    for entry in option.screened:
        yield f"may offend: {entry.word} ({entry.slot.id})"
    for entry in option.weak:
        yield f"weak: {entry.word} ({entry.slot.id})"
    for dupe in option.dupes:
        yield f"dupe: {dupe}"


def block_lines(option: Option) -> Iterator[str]:
    for verb, cells in (("add", option.blocks_added), ("remove", option.blocks_removed)):
        for at in cells:
            yield f"{verb} a block at {describe(at)}"


def summary(option: Option) -> str:
    count = len(option.changes)
    return f"{count} {'entry changes' if count == 1 else 'entries change'}"


def side_by_side(before: Grid, options: Sequence[Option], first_number: int, width: int) -> str:
    """As many as fit the width stand in a row. Letters that stay are in lower case."""
    shown = _changed_part(before, options)
    columns = [_column(before, option, number, shown) for number, option in enumerate(options, first_number)]
    column_width = max(len(line) for column in columns for line in column)
    in_a_row = max(1, (width + len(_GAP)) // (column_width + len(_GAP)))
    bands = []
    for start in range(0, len(columns), in_a_row):
        lines = zip_longest(*columns[start : start + in_a_row], fillvalue="")
        bands.append(
            "\n".join(_GAP.join(each.ljust(column_width) for each in line).rstrip() for line in lines)
        )
    return "\n\n".join(bands)


def _changed_part(before: Grid, options: Sequence[Option]) -> tuple[range, range]:
    """The rows and columns that hold every changed entry and block."""
    cells: list[Position] = []
    for option in options:
        cells += [at for change in option.changes for at in change.entry.slot.cells]
        cells += [*option.blocks_added, *option.blocks_removed]
    if not cells:
        return range(before.height), range(before.width)
    rows, columns = zip(*cells, strict=True)
    return range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)


def _column(before: Grid, option: Option, number: int, shown: tuple[range, range]) -> list[str]:
    grid = option.fill.grid

    def drawn(at: Position) -> str:
        if grid[at].block:
            return "#"
        letter = grid[at].letters[:1] or "."
        return letter.lower() if grid[at].letters == before[at].letters else letter

    rows, columns = shown
    picture = [" ".join(drawn((row, column)) for column in columns) for row in rows]
    notes = [*block_lines(option), *flaw_lines(option)]
    return [f"Option {number}: {summary(option)}", *picture, *notes, "", *change_lines(option)]


def option_json(option: Option, source: Puzzle) -> Keys:
    keys = fill_json(option.fill, kept_clues(option.fill, source))
    return keys | _changes_json(option)


def _changes_json(option: Option) -> Keys:
    keys: Keys = {
        "changes": [
            {"id": each.entry.slot.id, "old": each.old, "word": each.entry.word, "classes": each.classes}
            for each in option.changes
        ],
        "clean": option.clean,
    }
    if_any = {
        "weak": entries_json(option.weak),
        "screened": entries_json(option.screened),
        "dupes": dupes_json(option.dupes),
        "blocks_added": cells_json(option.blocks_added),
        "blocks_removed": cells_json(option.blocks_removed),
    }
    return keys | {key: value for key, value in if_any.items() if value}
