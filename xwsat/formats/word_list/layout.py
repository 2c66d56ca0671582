"""How one file sets out its entries: the separator, the columns, and what stands above the first entry.

A file has one separator, chosen from all its lines, so that CATCH 22 in a plain list is no score.
"""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

from xwsat.formats.word_list import glosses, hunspell
from xwsat.puzzle.scores import NUMBER

_GAP = r"[ \xa0]*+"
_SCORE = rf'{_GAP}"?{_GAP}{NUMBER}{_GAP}"?{_GAP}'
WORD_TITLES = re.compile(r"words?|entry|entries|answers?|phrases?|fill|wort|mot|palabra|parola|woord|ord")
_SCORE_TITLES = re.compile(r"(word.?)?(scores?|rating|points?|value|weight|quality|punkte|wert)")
_COUNT_TITLES = re.compile(r"counts?|freq(uency)?|occurrences")
HEAD_LINES = 6
_SAMPLE = 500
_VOTES = 1000


@dataclass(frozen=True)
class Layout:
    separator: str | None
    word_column: int = 0
    score_column: int = 1
    header: int = 0  # its line number; the lines above it are a title
    plain_header: bool = False  # it names its columns, so it cannot be an entry with a mistyped score
    doubtful: bool = False  # numbers after a space are taken for scores, but could belong to the entries
    dictionary: bool = False  # Hunspell's
    cut: glosses.Cut | None = None  # what parts each word from its clue


def count_lines(pattern: str, text: str, most: int | None = None) -> int:
    return sum(1 for _ in islice(re.finditer(f"^(?:{pattern})", text, re.MULTILINE), most))


def count_filled(text: str) -> int:
    return count_lines(r"[^\S\n]*+\S", text)


def quoted_fields(lines: Iterable[str], separator: str) -> tuple[list[str], int] | None:
    """A spreadsheet's row and the number of lines that it takes; None if its quotes are not of that kind."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return None


def _sample(text: str) -> list[str]:
    """Lines from all through the file, less blank ones and comments."""
    step, start, lines = len(text) // _SAMPLE, 0, []
    step = step if step > 40 else 0
    while start < len(text):
        end = text.find("\n", start) % (len(text) + 1)
        lines.append(text[start : min(end, start + 1000)].strip())
        start = text.find("\n", max(end, start + step)) % (len(text) + 1) + 1
    return [line for line in lines if line and not line.startswith(("#", "//", "```"))]


def find_layout(text: str, *, digits_kept: bool) -> Layout:
    sample = _sample(text)
    if hunspell.is_dictionary(text, sample, text.count("\n") + 1):
        return Layout(None, dictionary=True)
    if cut := glosses.find_cut(sample):
        return Layout(None, cut=cut)
    if separator := _separator(text, sample):
        return _with_header(Layout(separator), text)
    if not re.search(r"[ \xa0][-+−.]?\d", text):
        return Layout(None)
    scored = count_lines(rf"[^\n]*?\S[ \xa0]++{NUMBER}(?:[ \xa0;]|$)", text)
    layout = _with_header(Layout(" "), text)
    entries = count_filled(text) - len([line for line in _head(text)[: layout.header] if line.strip()])
    if scored < entries and scored <= entries * (0.9 if digits_kept else 0.5):
        return Layout(None)
    return replace(layout, doubtful=scored < max(entries, 2))


def _separator(text: str, sample: list[str]) -> str | None:
    # The word is quoted, or holds no stronger separator. Before a comma it must hold a letter: 1,000 is
    # no entry with a score. A semicolon after a number and a space opens a comment.
    patterns = {
        ";": rf'(?:"[^"\n]*+"|[^;\t\n]*+)\t*+;\t*+{_SCORE}(?:[;\t]|$)',
        "\t": rf'\t*+(?:"[^"\n]*+"|[^;\t\n]*+)\t++{_SCORE}(?:[;\t]|$)',
        ",": rf'(?=[^,\n]*?[^\W\d]|")(?:"[^"\n]*+"|[^,;\t\n]*+),(?! ){_SCORE}(?:[,;]|$)',
    }
    votes = {mark: count_lines(pattern, text, _VOTES) for mark, pattern in patterns.items() if mark in text}
    # A few odd lines must not outvote a file whose scores follow a space.
    spaced = sum(1 for line in sample if re.fullmatch(rf"[^;\t]*[ \xa0]{NUMBER}", line))
    marked = sum(1 for line in sample if any(re.match(each, line) for each in patterns.values()))
    mostly_spaced = 2 * spaced > len(sample) and spaced > 2 * marked
    if "," in votes and 2 * votes[","] <= count_lines("[^,\n]*+,", text, _VOTES) and 2 * marked < len(sample):
        votes[","] = 0  # nor one APOLLO,13 a file whose phrases hold commas
    if any(votes.values()) and not mostly_spaced:
        return max(votes, key=votes.__getitem__)
    if not votes:
        return None
    # No score follows a word directly. Phrases hold commas too, so those must be on most lines.
    half = count_filled(text) / 2
    if "," in votes and count_lines(rf'(?:"[^"\n]*+"|[^,;\t\n]*+),(?:\S|$|{_SCORE}(?:[,;]|$))', text) > half:
        return ","
    if ";" in votes and count_lines(rf"[^;\n]* {NUMBER}{_GAP}(?:;|$)", text) <= half:
        return ";"
    return "\t" if not mostly_spaced and re.search(r"\S *+\t[ \t]*+\S", text) else None


def _head(text: str) -> list[str]:
    """The lines down to the last one that could be a header."""
    ends = [match.end() for match in islice(re.finditer(r"\w[^\n]*", text), HEAD_LINES)]
    return text[: max(ends, default=0)].split("\n")


def _with_header(layout: Layout, text: str) -> Layout:
    """A header is a first line whose score is no number, or a line under a title that names the columns."""
    separator = layout.separator or " "
    rows = [(number, line) for number, line in enumerate(_head(text), 1) if re.search(r"\w", line)]
    found = layout
    for number, line in rows:
        quoted = quoted_fields([line.strip(" ")], separator)
        fields = [field.strip().lower() for field in (quoted[0] if quoted else line.split(separator))]
        if any(re.fullmatch(NUMBER, field.partition(";")[0]) for field in fields[1:]):
            break
        words = [column for column, field in enumerate(fields) if WORD_TITLES.fullmatch(field)]
        scores = [column for column, field in enumerate(fields) if _SCORE_TITLES.fullmatch(field)]
        scores += [column for column, field in enumerate(fields) if _COUNT_TITLES.fullmatch(field)]
        if scores and words:
            return Layout(separator, words[0], scores[0], number, plain_header=True)
        if number == rows[0][0] and separator != " " and fields[1:] and fields[1]:
            found = replace(layout, header=number, score_column=max([1, *scores[:1]]))
    return found
