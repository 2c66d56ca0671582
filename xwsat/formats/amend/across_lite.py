"""Edits to a .puz, made in puzpy's record of it, which has every section and spare byte."""

import puz

from xwsat.formats import across_lite
from xwsat.formats.amend.edit import CannotAmendError, Edit

_TEXTS = ("title", "author", "notes")


def amend(edit: Edit) -> bytes:
    if not across_lite.is_binary(edit.data):
        raise CannotAmendError("xwsat reads Across Lite's text form, but does not write it")
    file = across_lite.load(edit.data, edit.reading)
    across_lite.unlocked(file, edit.reading)
    cleared = edit.before.clues and not edit.after.clues
    if file.is_solution_locked() and (edit.respelt or cleared):
        raise CannotAmendError("without their key, its answers cannot be kept in another grid")
    _decode(file, edit)
    for name, text in edit.texts.items():
        setattr(file, name, across_lite.composed(text))
    for text in edit.notes([file.notes]).values():
        file.notes = across_lite.composed(text)
    _amend_clues(file, edit)
    _amend_cells(file, edit)
    try:
        data: bytes = file.tobytes()
    except ValueError:
        raise CannotAmendError("its encoding does not allow this edit") from None
    return data


def _decode(file: puz.Puzzle, edit: Edit) -> None:
    """Turns the file's text into what it means, and picks an encoding that holds the new text too."""
    rebuses = file.rebus().solutions
    written = [*(getattr(file, name) for name in _TEXTS), *file.clues, *rebuses.values()]
    file.title, file.author, file.notes, *rest = across_lite.decoded(written, file, edit.reading)
    (file.copyright,) = across_lite.decoded([file.copyright], file, edit.reading)
    rebuses.update(zip(list(rebuses), rest[len(file.clues) :], strict=True))
    file.clues = rest[: len(file.clues)]
    if file.encoding != puz.ENCODING:
        return
    if across_lite.beyond_version_1(edit.after):
        file.set_version("2.0")
    else:
        file.encoding = "cp1252"
        file.solution = file.solution.encode("latin-1").decode("cp1252")


def _amend_clues(file: puz.Puzzle, edit: Edit) -> None:
    reworded = [entry for entry in edit.entries if entry.reworded]
    if not edit.reshaped and all(entry.place is not None for entry in reworded):
        for entry in reworded:
            file.clues[entry.place or 0] = across_lite.composed(entry.clue)
        return
    if edit.reading.asides:
        raise CannotAmendError("its clues do not match its entries")
    entries = sorted(edit.entries, key=lambda entry: (entry.slot.number, entry.slot.direction))
    file.clues = [
        across_lite.composed(entry.clue) if entry.reworded or entry.place is None else file.clues[entry.place]
        for entry in entries
    ]


def _amend_cells(file: puz.Puzzle, edit: Edit) -> None:
    for (r, c), (old, new) in edit.cells.items():
        if new.circled != old.circled:
            change = file.markup().set_markup_squares if new.circled else file.markup().clear_markup_squares
            change(r * file.width + c, puz.GridMarkup.Circled)
    if not edit.respelt:
        return
    grid, rebus = edit.after.grid, file.rebus()
    solution, progress = list(file.solution), list(file.fill)
    # Where there was no solution, its cells hold only placeholders.
    had_letters = any(cell.letters for _, cell in edit.before.grid.cells())
    rewritten = edit.respelt if had_letters else dict(grid.cells())
    for (r, c), cell in rewritten.items():
        index = r * file.width + c
        rebus.remove_rebus_squares(index)
        rebus.fill[index] = ""
        solution[index] = file.blacksquare() if cell.block else across_lite.put_letters(file, index, cell)
        if (r, c) in edit.respelt:
            progress[index] = file.blacksquare() if cell.block else "-"
    for key in [key for key in rebus.solutions if key + 1 not in rebus.table]:
        rebus.remove_rebus_solution(key)
    across_lite.check_rebuses(file)
    file.solution, file.fill = "".join(solution), "".join(progress)
    solved = any(cell.letters for _, cell in grid.cells())
    file.solution_state = puz.SolutionState.Unlocked if solved else puz.SolutionState.NotProvided
