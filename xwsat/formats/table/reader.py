"""Finds how a table is set out, with a note on whatever is not read as it stands."""

import re
from dataclasses import replace
from itertools import islice

from xwsat.errors import InputError
from xwsat.formats.table import glosses, lines, markers, separator
from xwsat.formats.table.cells import AT_NUMBER, MARKS, UNPARTED
from xwsat.formats.table.header import Header, find_header
from xwsat.formats.table.layout import (
    NO_TEXT,
    ColumnLayout,
    Fields,
    cells_of,
    count_numbers,
    texts,
    under_header,
    without_header,
)
from xwsat.formats.table.notes import LineError, Note, Report
from xwsat.formats.table.preamble import Declared, read_preamble, refuse_other_formats
from xwsat.formats.table.table import TextTable
from xwsat.puzzle.scores import NUMBER


def read_table(
    text: str,
    name: str,
    report: Report,
    *,
    digits_kept: bool = False,
    clued: bool = False,
    exact: bool = False,
) -> TextTable:
    """Finds how the text is set out, or refuses it if that is ambiguous.

    With `clued`, the table is known to hold clues. With `exact`, xwsat wrote it or has results on record
    for it, so that nothing is taken for a preamble, a bullet or a length.
    """
    text = lines.with_newlines(text)
    refuse_other_formats(text, name)
    declared = Declared() if exact else read_preamble(text, report)
    first = declared.lines + 1
    sample = lines.sample(text, first)
    header = find_header(text, first, sample, declared.separator)
    if not exact:
        text, sample = _tidied(text, sample, first, numbered=not header)
    if header:
        layout = _read_header(text, first, header, report)
        return TextTable(name, text, layout, header.line + 1, report, declared)

    glossed = None if clued or declared.separator else glosses.find_separator(sample)
    mark = declared.separator or glossed or _separator(text, sample, digits_kept=digits_kept, clued=clued)
    rows = cells_of(sample, mark, aligned=mark == "\t" and not declared.cards)
    layout = without_header(mark, rows, declared.passed_over, clued=clued or declared.cards or bool(glossed))
    doubtful = mark == AT_NUMBER and (len(sample) < 2 or separator.share_numbered(text) < 1)
    table = TextTable(name, text, layout, first, report, declared, doubtful)
    _note_word_column(table, rows)
    if mark == UNPARTED and not digits_kept:
        _refuse_leading_numbers(name, sample)
    return table if layout.has_clues or mark not in MARKS else _checked(table, rows)


def _tidied(text: str, sample: list[str], first: int, *, numbered: bool) -> tuple[str, list[str]]:
    """The text without what stands round its words, and a sample of that."""
    if numbered:
        text = markers.without_markers(text, sample, first)
        sample = lines.sample(text, first)
    text = markers.without_lengths(text, sample)
    return text, lines.sample(text, first)


def _separator(text: str, sample: list[str], *, digits_kept: bool, clued: bool) -> str:
    return separator.of_clues(sample) if clued else separator.of_scores(text, sample, digits_kept=digits_kept)


def _read_header(text: str, first: int, header: Header, report: Report) -> ColumnLayout:
    layout = under_header(
        header, cells_of(lines.sample(text, header.line + 1), header.separator, aligned=False)
    )
    for number, line in islice(lines.numbered(text, first), header.line - first + 1):
        if number == header.line:
            # `word,required` could also be a theme word.
            certain = header.certain and header.roles != ["word", "required"]
            report(Note(number, line, "skipped", "a header row", warns=not certain))
        elif re.search(r"\w", line) and not line.startswith(lines.COMMENT_STARTS):
            report(Note(number, line, "skipped", "a title above the header row"))
    if layout.count is not None and not header.roles[layout.count]:
        reason = "in a word list, the numbers in column 2 are read as scores; the title `score` would say so"
        report(Note(header.line, "", "kept", reason, of_file=True))
    return layout


def _note_word_column(table: TextTable, rows: Fields) -> None:
    word = table.layout.word
    before = [column for column in range(word) if column not in table.layout.passed_over]
    if any(row[column] for row in rows for column in before if column < len(row)):
        reason = f"column {word + 1} is read as the answers; a header row can name the columns"
        table.report(Note(table.first, "", "kept", reason, of_file=True))


def _refuse_leading_numbers(name: str, sample: list[str]) -> None:
    """`uniq -c` writes a count first, but a rank or a part of the word would look the same."""
    if len(sample) > 1 and all(re.match(r"\s*\d+ +\S", line) for line in sample):
        raise InputError(
            f"{name}: a number stands before each word; say what it is in a header row, such as `count word`"
        )


def _checked(table: TextTable, rows: Fields) -> TextTable:
    """A table in which words are followed by scores. A first row with text there is a header."""
    layout = table.layout
    if not (top := lines.head(table.text, 1, table.first)):
        return table
    [(number, line)] = top
    score = layout.word + 1
    scores, others = count_numbers(rows, score), len(texts(rows, score))
    first_row = next(replace(table.quiet, first=number).rows())
    following = table.cell(first_row, score).partition(";")[0]
    if scores and not NO_TEXT.fullmatch(following) and not re.fullmatch(NUMBER, following):
        table.report(Note(number, line, "skipped", "a header row"))
        return replace(table, first=number + 1)
    if not scores and 2 * others > len(rows):
        raise LineError(
            table.name,
            number,
            f"{line.strip()[:40]!r} could be several words, or a word and its clue; put each word on "
            "its own line, or name the columns in a header row, such as `word` and `clue`",
        )
    return table
