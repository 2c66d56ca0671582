"""A table whose layout is known, and its rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from xwsat.formats.table import cells, doubts, lines
from xwsat.formats.table.cells import AT_NUMBER, AT_SPACE, MARKS, UNPARTED, Row, unquoted
from xwsat.formats.table.layout import ColumnLayout
from xwsat.formats.table.lines import COMMENT, EMPTY, NumberedLine
from xwsat.formats.table.notes import LineError, Note, Report
from xwsat.formats.table.preamble import Declared
from xwsat.puzzle.scores import NUMBER

Columns = tuple[Sequence[int], Sequence[str], Sequence[str]]  # line numbers, words and scores, as written

_BATCH = 1 << 13  # rows that are Python objects at one time
_ROWS_JUDGED = 1000
# A first cell with commas of its own, each before a space, as in `Veni, vidi, vici,3`.
_PHRASE = r'[^,"]++(?>, ++(?![-+]?\d|(?i:required)\s*(?:,|$)|!\s*$)[^,"]++)++'
_PHRASE_BEFORE_SCORE = re.compile(rf"{_PHRASE}(?=,|$)")
_PHRASE_BEFORE_CELL = re.compile(rf"{_PHRASE}(?=,[^\s\d]|,{NUMBER}(?:,|$))")
_ALIGNING_TABS = re.compile(rf"^\t++|(?<=\t)\t++(?={NUMBER}\s*+$)")


@dataclass(frozen=True)
class TextTable:
    name: str
    text: str
    layout: ColumnLayout
    first: int  # the line at which the rows begin
    report: Report
    declared: Declared
    doubtful_scores: bool = False  # numbers after a space are read as scores, but may belong to the words

    @property
    def quiet(self) -> "TextTable":
        """The same table, for a look that makes no notes."""
        return replace(self, report=lambda _: None)

    def rows(self) -> Iterator[Row]:
        """Those that hold something."""
        filled = (row for row in self._rows(lines.numbered(self.text, self.first)) if not EMPTY.match(row[2]))
        if self.layout.header or self.layout.has_clues:
            return filled
        return map(self._without_comment, filled)

    def word(self, row: Row) -> str:
        return self.cell(row, self.layout.word)

    def cell(self, row: Row, column: int | None) -> str:
        """Without its spaces, quotes or comment; empty if the row has no such column."""
        if column is None or column >= len(row[1]):
            return ""
        text = unquoted(row[1][column])
        return COMMENT.sub("", text).rstrip() if "#" in text or "//" in text else text

    def columns(self) -> Iterator[Columns]:
        """The words and scores of every line, comments and empty lines too, many at a time.

        The usual list is cut up a chunk at a time, which is several times faster than by rows.
        """
        for first, chunk in lines.chunks(self.text, self.first):
            if cells.may_run_on(chunk):
                yield from self._columns_by_rows(lines.numbered(self.text, first))
                return
            if self._is_regular(chunk) and (cut := self._cut(chunk)):
                words, scores = cut
                yield range(first, first + len(words)), words, scores
            else:
                yield from self._columns_by_rows(enumerate(chunk.split("\n"), first))

    def report_doubts(self, *, sayings: bool = False) -> None:
        """Notes what the first rows leave in doubt, for a caller that reads words and no clues.

        With `sayings`, long phrases are to be expected.
        """
        if self.layout.header:
            return
        seen = [
            doubts.Seen(row[0], word, alone=not any(row[1][self.layout.word + 1 :]))
            for row in islice(self.quiet.rows(), _ROWS_JUDGED)
            if any(map(str.isalpha, word := self.word(row))) and not word.startswith("#")
        ]
        notes = doubts.titles(seen) if not self.layout.clue_first else []
        if self.layout.has_clues:
            notes += doubts.clued(seen)
        else:
            notes += doubts.run_together(seen) or ([] if sayings else doubts.may_hold_clues(seen))
        for note in notes:
            self.report(note)

    def _is_regular(self, chunk: str) -> bool:
        """Whether each mark in the chunk parts two cells, and each cell means what its column does."""
        layout, mark = self.layout, self.layout.separator
        if layout.has_clues or self.declared.html or self._clue_precedes_word:
            return False
        if mark == AT_NUMBER:
            return not self.doubtful_scores and _once_a_line(" ", chunk) and "\xa0" not in chunk
        if mark == "\t" and not layout.header:
            return not ("\t\t" in chunk or "\n\t" in chunk or chunk.startswith("\t"))
        if mark == ",":
            return not re.search(r", ++\D", chunk)
        return mark in MARKS or mark == UNPARTED

    def _cut(self, chunk: str) -> tuple[list[str], list[str]] | None:
        """The words and the scores, or None if the chunk has quotes that must be read line by line."""
        mark = " " if self.layout.separator == AT_NUMBER else self.layout.separator
        word, score = self.layout.word, self.layout.score_or_count
        if '"' in chunk:
            rows = cells.spreadsheet_rows(chunk, mark) if mark != " " else None
            return (_cells(rows, word), _cells(rows, score)) if rows else None
        if mark == UNPARTED:
            words = chunk.split("\n")
            return words, [""] * len(words)
        if (word, score) == (0, 1) and _once_a_line(mark, chunk):
            both = chunk.replace(mark, "\n").split("\n")
            return both[::2], both[1::2]
        words = _column(chunk, mark, word)
        return words, [""] * len(words) if score is None else _column(chunk, mark, score)

    def _columns_by_rows(self, numbered: Iterator[NumberedLine]) -> Iterator[Columns]:
        word, score = self.layout.word, self.layout.score_or_count
        rows = self._rows(numbered)
        while batch := list(islice(rows, _BATCH)):
            parted = [row[1] for row in batch]
            words, scores = _cells(parted, word), _cells(parted, score)
            if self.layout.has_clues:
                scores = [each if re.fullmatch(NUMBER, each) else "" for each in scores]
            yield [row[0] for row in batch], words, scores

    @property
    def _clue_precedes_word(self) -> bool:
        return any(column < self.layout.word for column in self.layout.clues)

    def _rows(self, numbered: Iterator[NumberedLine]) -> Iterator[Row]:
        layout, mark = self.layout, self.layout.separator
        if mark == "\t" and not (layout.header or self.declared.cards):
            numbered = ((number, _unaligned(line)) for number, line in numbered)
        rows = cells.rows(numbered, mark, self.report)
        if mark == "," and layout.word == 0:
            rows = map(self._with_whole_phrase, rows)
        if mark == AT_SPACE:
            rows = map(self._with_spaced_word, rows)
        if mark == AT_NUMBER:
            rows = map(self._noting_its_number, rows)
        if self.declared.html:
            rows = map(_without_html, rows)
        if self._clue_precedes_word:
            rows = map(self._no_wider_than_header, rows)
        if layout.word and not layout.header:
            rows = map(self._noting_a_missing_word, rows)
        return rows

    def _with_whole_phrase(self, row: Row) -> Row:
        number, _, line = row
        if ", " not in line:
            return row
        followed = self.layout.header or self.layout.has_clues
        phrase = (_PHRASE_BEFORE_CELL if followed else _PHRASE_BEFORE_SCORE).match(line)
        if not phrase:
            return row
        return number, [phrase[0], *cells.split(line[phrase.end() :], ",")[1:]], line

    def _with_spaced_word(self, row: Row) -> Row:
        """Where spaces part the columns, the cells that are over belong to the word."""
        number, parts, line = row
        start = self.layout.word
        end = start + 1 + max(0, len(parts) - self.layout.width)
        return number, [*parts[:start], " ".join(parts[start:end]), *parts[end:]], line

    def _noting_its_number(self, row: Row) -> Row:
        number, parts, line = row
        if len(parts) > (1 if self.doubtful_scores else 2):
            reason = "a number after a space is read as the score (a semicolon would leave no doubt)"
            self.report(Note(number, line, "changed", reason))
        return row

    def _no_wider_than_header(self, row: Row) -> Row:
        if any(map(str.strip, row[1][self.layout.width :])):
            raise self.too_wide(row[0])
        return row

    def too_wide(self, line: int) -> LineError:
        advice = f"put quotes round a clue that holds {self.layout.separator!r}"
        return LineError(self.name, line, f"more cells than the header row has; {advice}")

    def _noting_a_missing_word(self, row: Row) -> Row:
        if not self.word(row) and not EMPTY.match(row[2]):
            self.report(Note(row[0], row[2], "skipped", f"no word in column {self.layout.word + 1}"))
        return row

    def _without_comment(self, row: Row) -> Row:
        """A comment may hold the separator."""
        number, _, line = row
        if '"' in line or not COMMENT.search(line):
            return row
        return next(self.quiet._rows(iter([(number, COMMENT.sub("", line))])))


def _unaligned(line: str) -> str:
    return _ALIGNING_TABS.sub("", line) if "\t\t" in line or line.startswith("\t") else line


def _without_html(row: Row) -> Row:
    from html import unescape

    def plain(cell: str) -> str:
        spaced = re.sub(r"(?i)</?(?:br|div|p|li)\b[^<>]*>|\[sound:[^\[\]]*\]", " ", cell)
        return " ".join(unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", spaced)).split())

    return row[0], list(map(plain, row[1])), row[2]


def _once_a_line(mark: str, chunk: str) -> bool:
    twice = rf"{re.escape(mark)}[^{mark}\n]*+[{mark}]"
    return chunk.count(mark) == chunk.count("\n") + 1 and not re.search(twice, chunk)


def _column(chunk: str, mark: str, column: int) -> list[str]:
    cell = rf"[^{mark}\n]*+"
    if column == 0:
        return re.sub(f"{re.escape(mark)}.*", "", chunk).split("\n")
    return re.findall(f"(?m)^{f'{cell}[{mark}]?+' * column}({cell})", chunk)


def _cells(rows: Iterable[list[str]], column: int | None) -> list[str]:
    found = [row[column] if column is not None and column < len(row) else "" for row in rows]
    return [unquoted(cell) if '"' in cell else cell.strip() for cell in found]
