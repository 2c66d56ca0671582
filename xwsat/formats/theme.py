"""Theme files: a word or phrase a line, `!` before one that is required, and perhaps a weight after it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from xwsat import files
from xwsat.errors import InputError
from xwsat.formats.clue_table import clues_of
from xwsat.formats.rule_text import read_small
from xwsat.formats.table.cells import AT_NUMBER, UNPARTED, Row, split, unquoted
from xwsat.formats.table.layout import ColumnLayout
from xwsat.formats.table.lines import with_newlines
from xwsat.formats.table.notes import NO_CELL_REASON, LineError, Note, Report, warning_of
from xwsat.formats.table.reader import read_table
from xwsat.formats.table.table import TextTable
from xwsat.formats.word_list import hunspell
from xwsat.puzzle.language import PLAIN, Folding
from xwsat.puzzle.letters import fold
from xwsat.puzzle.requirements import MAX_WEIGHT, ThemeWord, merged
from xwsat.puzzle.written import word_of

_NUMBER = r"[-+]?\d[\d.,]*"
_REQUIRED = ("!", "required")
_YES = (*_REQUIRED, "yes", "y", "true", "1", "x")
_NO = ("", "optional", "no", "n", "false", "0")
# A theme is typed by hand, so a line may have its weight after another mark than the rest have.
_OWN_MARK = re.compile(rf"([;\t|,])\s*+({_NUMBER}|required|!)\s*+(?:[;\t|,]|$)", re.IGNORECASE)


class _Entry(NamedTuple):
    line: int
    word: str
    weight: int | None
    required: bool


def read_theme(
    path: files.PathLike, *, charset: str = "utf-8", folding: Folding = PLAIN
) -> tuple[ThemeWord, ...]:
    return parse_theme(read_small(path, charset), path, folding)


def parse_theme_clues(text: str, path: files.PathLike, folding: Folding = PLAIN) -> list[tuple[str, str]]:
    """Each theme word that has a clue, as written, with that clue. Warnings are left to `parse_theme`."""
    table = _table(text, str(path), folding, lambda _: None)
    return [(written, clue) for written, clue in clues_of(table, folding) if not written.startswith("#")]


def parse_theme(text: str, path: files.PathLike, folding: Folding = PLAIN) -> tuple[ThemeWord, ...]:
    """The theme's words, in order. One that no grid can hold is skipped with a warning, unless required."""
    with warning_of(str(path)) as report:
        table = _table(text, str(path), folding, report)
        entries = list(_entries(table, folding))
        if entries and _ends_with_total(entries):
            total = entries.pop()
            report(Note(total.line, total.word, "skipped", "a total, whose weight is the sum of the others"))
    if not entries:
        raise InputError(f"{path}: holds no theme words")
    weights = {each.word: each.weight for each in entries if each.weight is not None}
    return merged(ThemeWord(each.word, weights.get(each.word, 1), each.required) for each in entries)


def _table(text: str, name: str, folding: Folding, report: Report) -> TextTable:
    if hunspell.is_dictionary(with_newlines(text)):
        raise InputError(f"{name}: a Hunspell dictionary is read as WORDS, and not as a theme")
    table = read_table(text, name, report, digits_kept=folding.keeps_digits)
    if table.layout.separator == AT_NUMBER and not table.layout.header:
        # Theme words are often such as APOLLO 13, so a number after a space is never beyond doubt.
        in_the_words = folding.keeps_digits or table.doubtful_scores
        if in_the_words:
            return replace(table, layout=ColumnLayout(UNPARTED))
        return replace(table, doubtful_scores=True)
    return table


def _entries(table: TextTable, folding: Folding) -> Iterator[_Entry]:
    for row in table.rows():
        number = row[0]
        try:
            written, *fields = _fields(table, row, folding)
            if written.startswith("#") or not written:
                continue
            weight, required = _weight_and_need(fields)
            required = required or written.startswith("!")
            written = written.removeprefix("!").strip()
            if required or fold(written, folding):
                yield _Entry(number, word_of(written, folding), weight, required)
            else:
                table.report(
                    Note(number, written, "skipped", f"{NO_CELL_REASON}; a weight follows a semicolon")
                )
        except InputError as error:
            raise LineError(table.name, number, str(error)) from None
    table.report_doubts(sayings=True)


def _fields(table: TextTable, row: Row, folding: Folding) -> list[str]:
    """A row's phrase, and then whatever may be its weight or may say that it is required."""
    layout, written = table.layout, table.word(row)
    rest = [table.cell(row, column) for column in range(layout.word + 1, len(row[1]))]
    if layout.header:
        answer = table.cell(row, layout.required).lower()
        if answer not in _YES + _NO:
            raise InputError(f"the column 'required' takes yes or no, not {answer[:40]!r}")
        required = answer in _YES or "required" in map(str.lower, rest)
        return [written, table.cell(row, layout.score), "required" if required else ""]
    own_mark = _OWN_MARK.search(written)
    if own_mark and not (own_mark[1] == "," and own_mark[2].isdigit() and fold(own_mark[2], folding)):
        return [written[: own_mark.start()], *map(unquoted, split(written[own_mark.end(1) :], own_mark[1]))]
    if layout.has_clues or rest[:1] == [""]:
        weights = [each for each in rest[:1] if layout.score is not None and re.fullmatch(_NUMBER, each)]
        return [written, *weights, *(each for each in rest if each.lower() in _REQUIRED)]
    if ";" in written and not row[2].lstrip().startswith('"'):
        return list(map(unquoted, split(written, ";")))
    return [written, *rest]


def _weight_and_need(fields: list[str]) -> tuple[int | None, bool]:
    """The weight, if there is one, and whether the word is required. Text after a weight is a comment."""
    weight, required = None, False
    for field in fields:
        if field.lower() in _REQUIRED:
            required = True
        elif weight is None and (whole := _whole_number(field)) is not None:
            weight = whole
        elif field and ((weight is None and not required) or re.fullmatch(_NUMBER, field)):
            raise InputError(
                f"{field[:40]!r} is neither a weight (one whole number, 0 or more) nor 'required'; "
                "put each theme word on a line of its own"
            )
    if weight is not None and weight > MAX_WEIGHT:
        raise InputError(f"a weight is at most {MAX_WEIGHT:,}")
    return weight, required


def _whole_number(field: str) -> int | None:
    """A spreadsheet may write 3 as 3.0, 3,00 or 3.0E+00. But 3.000 may be three thousand."""
    if not re.fullmatch(r"\+?\d{1,15}(?:[.,]00?|(?:[.,]\d{1,15})?[eE]\+?\d\d?)?", field):
        return None
    number = float(field.replace(",", "."))
    return int(number) if number.is_integer() else None


def _ends_with_total(entries: list[_Entry]) -> bool:
    *others, last = entries
    if last.required or last.weight is None:
        return False
    from xwsat.formats.word_list.outliers import is_total

    return is_total(last.word, last.weight, [1 if each.weight is None else each.weight for each in others])
