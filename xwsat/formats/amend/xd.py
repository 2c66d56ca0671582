"""Edits to an .xd file, made in its lines."""

import re

from xwsat.formats import xd
from xwsat.formats.amend.edit import CannotAmendError, Edit, EditedEntry
from xwsat.formats.amend.lines import EditedLines
from xwsat.formats.markup import from_xdown
from xwsat.formats.reading import STYLES, NumberedLines
from xwsat.formats.xd_design import design_lines, spare_keys
from xwsat.puzzle.grid import Cell

_NOTES = ("description", "notes")  # the headers; the section comes after them


def amend(edit: Edit) -> bytes:
    file = _XdText(edit)
    file.amend_texts()
    file.amend_grid()
    file.amend_clues()
    file.amend_design()
    return file.lines.encode()


def _design(cell: Cell) -> tuple[object, ...]:
    return cell.circled, cell.shade, cell.bar_right, cell.bar_below


class _XdText:
    def __init__(self, edit: Edit) -> None:
        self.edit, self.lines = edit, EditedLines(edit)
        self.sections = xd.read_sections(self.lines.text, edit.reading)
        self.rows = self.written("grid")
        self.marks = [list(row) for _, row in self.rows]  # as they are to be
        self.headers = {line.partition(":")[0].strip().lower(): n for n, line in self.written("metadata")}
        self.has_headings = bool(re.search(r"(?im)^## +grid\s*$", self.lines.text))
        # Dialects differ in their marks for a block and for an empty cell, and in how they break a line.
        drawn = {self.rows[r][1][c]: cell for (r, c), cell in edit.before.grid.cells()}
        self.block = next((mark for mark, cell in drawn.items() if cell.block and not cell.void), "#")
        self.empty = "?" if self.block == "." or "?" in drawn else "."
        self.line_break = "{\\\\}" if "{\\" in self.lines.text or "?" in drawn else "\\"

    def written(self, section: str) -> NumberedLines:
        return xd.written_lines(self.sections.get(section, []))

    def header(self, name: str) -> str:
        return self.lines[self.headers[name]].partition(":")[2].strip() if name in self.headers else ""

    def set_header(self, name: str, text: str) -> None:
        if name in self.headers:
            number = self.headers[name]
            key = self.lines[number].partition(":")[0]
            self.lines.replace(number, *([f"{key}: {text}"] if text else []))
        elif self.headers:
            self.lines.add_after(max(self.headers.values()), f"{name.title()}: {text}")
        else:
            heading = ["## Metadata", ""] if self.has_headings else []
            self.lines.add_after(0, *heading, f"{name.title()}: {text}", "", "")

    def set_section(self, name: str, new: list[str]) -> None:
        old = [number for number, _ in self.written(name)]
        if not old:
            heading = ["", f"## {name.title()}", ""] if self.has_headings else ["", ""]
            self.lines.add_after(self.lines.last, *heading, *new)
            return
        for number, _ in self.sections[name]:
            if old[0] <= number <= old[-1]:
                self.lines.replace(number)
        self.lines.replace(old[0], *new)

    def amend_texts(self) -> None:
        for name, text in self.edit.texts.items():
            self.set_header(name, text)
        notes = [from_xdown(self.header(name), self.edit.reading, name) for name in _NOTES]
        notes.append("\n".join(line for _, line in self.sections.get("notes", [])).strip())
        for index, text in self.edit.notes(["" if each == "N/A" else each for each in notes]).items():
            if index < len(_NOTES):
                self.set_header(_NOTES[index], text.replace("\n", "{\\\\}"))
            else:
                self.set_section("notes", text.split("\n"))

    def amend_grid(self) -> None:
        rebuses = xd.read_rebuses(self.header("rebus"), self.edit.reading)
        keys = self.rebus_keys(rebuses)
        rows = self.marks
        for (r, c), (old, new) in self.edit.cells.items():
            # With a Special header, a small letter is circled or shaded.
            special = rows[r][c].islower() and (old.circled, old.shade) == (new.circled, new.shade)
            if (r, c) in self.edit.respelt:
                rows[r][c] = self.mark(new, keys)
            if rows[r][c] not in rebuses:
                rows[r][c] = rows[r][c].lower() if special else rows[r][c].upper()
            number = self.rows[r][0]
            self.lines.replace(number, self.lines.indent(number) + "".join(rows[r]))

    def rebus_keys(self, rebuses: dict[str, list[str]]) -> dict[str, str]:
        """The key of each rebus. New ones get a spare key, which is added to the header."""
        keys = {answers[0].upper(): key for key, answers in rebuses.items() if len(answers) == 1}
        taken = {*rebuses, *(mark for row in self.marks for mark in row)}
        taken.update(cell.letters for cell in self.edit.respelt.values())
        spare = (key for key in spare_keys("123456789") if key not in taken)
        added = []
        for old, new in self.edit.cells.values():
            letters = new.letters
            needs_key = len(letters) > 1 or (letters and not letters.isalnum()) or letters in rebuses
            if needs_key and letters not in keys and letters != old.letters:
                keys[letters] = next(spare)
                added.append(f"{keys[letters]}={letters}")
        if added:
            self.set_header("rebus", " ".join([self.header("rebus"), *added]).strip())
        return keys

    def mark(self, cell: Cell, keys: dict[str, str]) -> str:
        if cell.block:
            return "_" if cell.void else self.block
        return keys.get(cell.letters, cell.letters or self.empty)

    def amend_clues(self) -> None:
        lines = self.written("clues")
        remarks: dict[str, list[int]] = {}  # the lines such as `A1 ^Hint: ...`, by their clue's label
        for number, line in lines:
            label, is_remark = self.label(line)
            if is_remark:
                remarks.setdefault(label, []).append(number)
        for place in set(self.edit.reading.places.values()):
            own_remarks = remarks.get(self.label(self.lines[place].strip())[0], [])
            new = []
            for entry in self.edit.listing([place]):
                assert isinstance(entry, EditedEntry)
                new.append(self.clue(entry))
                if entry.place is not None and not entry.stale:
                    new += [self.remark(self.lines[number], entry) for number in own_remarks]
            for number in own_remarks:
                self.lines.replace(number)
            self.lines.replace(place, *new)
        unlisted = [self.clue(entry) for direction in "AD" for entry in self.edit.unlisted(direction)]
        if unlisted and lines:
            self.lines.add_after(lines[-1][0], "", *unlisted)
        elif unlisted:
            heading = ["", "## Clues", ""] if self.has_headings else ["", ""]
            self.lines.add_after(self.rows[-1][0], *heading, *unlisted)

    def label(self, line: str) -> tuple[str, bool]:
        """A line's `A1`, and whether it is a remark on that clue."""
        found = xd.CLUE.match(line)
        assert found
        return found[1].upper() + found[2], bool(found[3])

    def clue(self, entry: EditedEntry) -> str:
        label = f"{entry.slot.direction}{entry.number}"
        text = " " + entry.clue.replace("\n", self.line_break)
        answer = " ~ " + xd.pattern(self.edit.after.grid, entry.slot)
        if entry.place is None:
            return f"{label}.{text}{answer}"
        line = self.lines[entry.place]
        old_label, _, rest = line.partition(".")
        old_text, tilde, old_answer = rest.rpartition(" ~ ") if " ~ " in rest else (rest, "", "")
        label = self.lines.indent(entry.place) + label if entry.relabelled else old_label
        text = text if entry.reworded else old_text
        answer = answer if entry.respelt else tilde + old_answer
        return f"{label}.{text}{answer}"

    def remark(self, line: str, entry: EditedEntry) -> str:
        if not self.edit.reshaped:
            return line
        label, caret, rest = line.partition(" ^")
        if rest.lower().startswith("refs:"):
            rest = re.sub(r" ?\b([AD])([0-9]+)\b", self.reference, rest)
        return re.sub("[0-9]+", entry.number, label) + caret + rest

    def reference(self, found: re.Match[str]) -> str:
        slot = self.edit.successors.get(found[2] + found[1])
        return f" {slot.direction}{slot.number}" if slot else ""

    def amend_design(self) -> None:
        """A circle that was shown by a small letter needs the Design section once its cell is emptied."""
        changed = any(
            _design(old) != _design(new) or (self.rows[r][1][c].islower() and not self.marks[r][c].islower())
            for (r, c), (old, new) in self.edit.cells.items()
        )
        if not changed:
            return
        if STYLES in self.edit.reading.dropped or "background-dark" in self.lines.text:
            raise CannotAmendError("its Design section has styles that xwsat cannot write")
        design = design_lines(self.edit.after.grid)
        if design or self.written("design"):
            self.set_section("design", design)
