"""A file of the user's own weights: a word or a single letter a line, and then its weight."""

import math

from xwsat import files
from xwsat.errors import InputError, WarningKind, warn
from xwsat.formats.table.notes import LineError, warning_of
from xwsat.formats.table.reader import read_table
from xwsat.formats.word_list.outliers import is_total
from xwsat.formats.word_list.source import MAX_BYTES
from xwsat.puzzle.language import PLAIN, Folding
from xwsat.puzzle.scores import MAX_SCORE, read_number
from xwsat.puzzle.written import word_of


def read_weights(
    path: files.PathLike, *, charset: str = "utf-8", folding: Folding = PLAIN
) -> dict[str, float]:
    """Every row must be read: an optimum by some of the weights would be another objective's."""
    text = files.decode(files.read_bytes(path, MAX_BYTES), path, charset)
    weights: dict[str, float] = {}
    with warning_of(str(path)) as report:
        table = read_table(text, str(path), report, digits_kept=folding.keeps_digits)
        for row in table.rows():
            written = table.word(row)
            if written.startswith("#"):
                continue
            try:
                if not written:
                    raise InputError("the row has a weight, but no word or letter")
                word = word_of(written, folding)
                weight = _weight(word, table.cell(row, table.layout.score_or_count))
                if weights.setdefault(word, weight) != weight:
                    raise InputError(f"{word[:60]} already has the weight {weights[word]:g}")
            except InputError as error:
                raise LineError(table.name, row[0], str(error)) from None
    if not weights:
        raise InputError(f"{path}: holds no weights, such as QUIZ;5 or E;-1")
    *others, label = weights
    if is_total(label, weights[label], [weights[word] for word in others]):
        del weights[label]
        warn(
            f"{path}: skipped the last row, {label}, whose weight is the sum of the others",
            WarningKind.SKIPPED,
        )
    return weights


def _weight(word: str, cell: str) -> float:
    number = read_number(cell)
    if isinstance(number, str):
        raise InputError(f"{cell[:40]!r} is no weight: {number}")
    if math.isnan(number):
        raise InputError(f"{word[:60]} has no weight: write it as {word[:60]};5 (a title can start with #)")
    if abs(number) > MAX_SCORE:
        raise InputError(f"a weight is from -{MAX_SCORE:,.0f} to {MAX_SCORE:,.0f}")
    return number
