"""How one table is set out: its separator, its header, and what each column holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from xwsat.formats.table import glosses
from xwsat.formats.table.cells import AT_NUMBER, AT_SPACE, split, unquoted
from xwsat.formats.table.header import Header
from xwsat.formats.table.lines import COMMENT
from xwsat.puzzle.scores import NUMBER

# A score, slot, date, enumeration or bullet: what may stand in a row besides a word and its clue.
NO_TEXT = re.compile(r"[\d\s.,:()/+•*-]*|\d+[- ]?(a|d|across|down)|across|down|required|!", re.IGNORECASE)
_MOST_COLUMNS = 20  # that are looked at for the words

Fields = Sequence[Sequence[str]]  # of the rows of a sample


@dataclass(frozen=True)
class ColumnLayout:
    separator: str
    word: int = 0  # this and the next are columns, from 0
    score: int | None = 1
    count: int | None = None  # of numbers that are not called scores, but rank the words of a list
    required: int | None = None
    clues: tuple[int, ...] = ()  # those that a header calls so
    passed_over: frozenset[int] = frozenset()  # those known to hold neither words nor clues
    header: int = 0  # its line, if there is one
    width: int = 0  # the number of the header's cells
    dated: bool = False  # a column says when each row was published
    has_clues: bool = False  # though no header says so
    clue_first: bool = False

    @property
    def score_or_count(self) -> int | None:
        """The column whose numbers rank the words."""
        return self.count if self.score is None else self.score


def cells_of(sample: Sequence[str], separator: str, *, aligned: bool) -> Fields:
    """With `aligned`, tabs may serve only to indent."""
    lines = [line.lstrip("\t") if aligned else line for line in sample]
    return [[COMMENT.sub("", unquoted(cell)) for cell in split(line, separator)] for line in lines]


def under_header(header: Header, rows: Fields) -> ColumnLayout:
    """`rows` are those below the header."""
    clues = tuple(header.columns("clue"))
    passed_over = frozenset(header.columns("score", "count", "required", "date", "other"))
    word, clue_first = header.word_column, False
    if word is None:
        word, clue_first = word_column(rows, passed_over.union(clues))
    layout = ColumnLayout(
        header.separator,
        word,
        score=next(iter(header.columns("score")), None),
        count=next(iter(header.columns("count")), None),
        required=next(iter(header.columns("required")), None),
        clues=clues,
        passed_over=passed_over,
        header=header.line,
        width=len(header.roles),
        dated=bool(header.columns("date")),
        clue_first=clue_first or (word > 0 and not _text_columns(rows, passed_over.union(range(word + 1)))),
    )
    if header.separator == AT_SPACE and word == 0 and layout.width == 2:
        return replace(layout, separator=AT_NUMBER)
    unknown_second = word == 0 and not header.roles[1]
    if unknown_second and layout.score is None and layout.count is None and count_numbers(rows, 1):
        return replace(layout, count=1)
    return layout


def without_header(separator: str, rows: Fields, passed_over: frozenset[int], *, clued: bool) -> ColumnLayout:
    """With `clued`, the table is known to hold clues."""
    word, clue_first = word_column(rows, passed_over)
    first = min(_text_columns(rows, passed_over), default=0)
    if word != first and clue_first and not clued and count_numbers(rows, first + 1):
        word, clue_first = first, False  # WORD;SCORE;comment, whatever the comments look like
    if word != first:
        return ColumnLayout(
            separator, word, None, passed_over=passed_over, has_clues=True, clue_first=clue_first
        )
    has_clues = clued or _clues_follow(rows, word)
    return ColumnLayout(separator, word, word + 1, passed_over=passed_over, has_clues=has_clues)


def word_column(rows: Fields, passed_over: frozenset[int]) -> tuple[int, bool]:
    """The first column of text, unless the next is plainly the words; and whether clues then come first."""
    columns = _text_columns(rows, passed_over)
    if len(columns) < 2:
        return next(iter(columns), 0), False

    def likeness(column: int) -> tuple[bool, bool]:
        capitals = sum(map(str.isupper, columns[column]))
        single = sum(" " not in cell for cell in columns[column])
        return 2 * capitals > len(rows), 2 * single > len(rows) > 3

    def varied(column: int) -> bool:
        """Unlike a column of sources or of parts of speech."""
        return 4 * len(set(columns[column])) > 3 * len(columns[column])

    first, second, *_ = columns
    if varied(second) and likeness(second) > likeness(first):
        return second, varied(first)
    return first, False


def _text_columns(rows: Fields, passed_over: frozenset[int]) -> dict[int, list[str]]:
    """The columns in which most rows have text, each with that text."""
    parted = [row for row in rows if any(row[1:])]
    if 2 * len(parted) <= len(rows):
        parted = list(rows)
    columns = {column: texts(parted, column) for column in range(_MOST_COLUMNS) if column not in passed_over}
    return {column: cells for column, cells in columns.items() if 2 * len(cells) > len(parted)}


def texts(rows: Fields, column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and not NO_TEXT.fullmatch(row[column])]


def count_numbers(rows: Fields, column: int) -> int:
    return sum(1 for row in rows if column < len(row) and re.fullmatch(NUMBER, row[column].partition(";")[0]))


def _clues_follow(rows: Fields, word: int) -> bool:
    """Whether the cells after the words are clues, and not mistyped scores or more words."""
    followed = [row for row in rows if texts([row], word + 1)]
    clues = sum(glosses.reads_as_clue(row[word], row[word + 1]) for row in followed)
    return 2 * clues > len(followed) > 4 * count_numbers(rows, word + 1)
