"""Results as text: for a terminal, a spreadsheet or a paper. Names stay text in each."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import fields

from xwsat.bench.record import Record
from xwsat.bench.tables import ReportTable

_NESTED = ("stats", "versions", "grid", "depths", "values")
_TEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "#$%&_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*`"}  # or else an argument of the last \\, or a ligature
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': "''",
    }
)
# pdfLaTeX stops at a letter that no loaded package defines, so such a one is shown by its code.
_TEX_HEAD = r"""% needs \usepackage[T1]{fontenc} and \usepackage{booktabs,graphicx}
\protected\def\xwsatletter#1#2{%
  \ifdefined\Umathcode#1\else\ifcsname u8:\detokenize{#1}\endcsname#1\else[U+#2]\fi\fi}
"""
_TEX_ROWS, _TEX_LETTERS = 40, 100  # what a page holds, once a table is scaled down a little to fit a line


def printable(text: str) -> str:
    """Names and programs' messages must not steer a terminal, or break an XML file."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def plain_text(table: ReportTable) -> str:
    lines = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligned = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in lines)
    return "\n".join([printable(table.title), *map("  ".join, aligned), *map(printable, table.notes)])


def tex_text(tables: Sequence[ReportTable]) -> str:
    """Floats for LaTeX, to be read by `\\input`. A table that is too large for a page is cut into several."""
    lines = [_TEX_HEAD]
    for table in tables:
        title = f"{table.title[:1].upper()}{table.title[1:]}"
        for number, (header, *rows) in enumerate(_tex_parts(table)):
            caption = f"{title}, continued." if number else " ".join([f"{title}.", *table.notes])
            lines += [
                r"\begin{table}",
                r"  \centering\small",
                rf"  \caption[{_tex(title)}]{{{_tex(caption)}}}\smallskip",
                r"  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"  \begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
                *(
                    r"    \toprule",
                    _tex_row(header),
                    r"    \midrule",
                    *map(_tex_row, rows),
                    r"    \bottomrule",
                ),
                r"  \end{tabular}}",
                r"\end{table}",
                r"\clearpage" * (len(rows) == _TEX_ROWS),  # only so many floats can wait for a page
            ]
    return "\n".join(lines)


def _tex_parts(table: ReportTable) -> Iterator[list[list[str]]]:
    """Each part has the header and the first column."""
    widths = [2 + max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    groups = [[0, 1]]
    for column in range(2, len(widths)):
        if sum(widths[each] for each in groups[-1]) + widths[column] > _TEX_LETTERS:
            groups.append([0])
        groups[-1].append(column)
    for group in groups:
        for first in range(0, len(table.rows), _TEX_ROWS):
            rows = [table.header, *table.rows[first : first + _TEX_ROWS]]
            yield [[row[column] for column in group] for row in rows]


def _tex_row(cells: list[str]) -> str:
    return "    " + " & ".join(map(_tex, cells)) + r" \\"


def _tex(text: str) -> str:
    escaped = re.sub(r"([-,])(?=\1)", r"\1{}", printable(text).translate(_TEX))
    escaped = re.sub(
        r"[^ -~]", lambda letter: rf"\xwsatletter{{{letter[0]}}}{{{ord(letter[0]):04X}}}", escaped
    )
    return re.sub(r"(?<!\S)''", "``", escaped)


def csv_text(records: Sequence[Record]) -> str:
    """A row for each run, with a column for each statistic and version."""
    plain = [each.name for each in fields(Record) if each.name not in _NESTED]
    rows = [
        {name: getattr(record, name) for name in plain}
        | {f"stats.{printable(name)}": value for name, value in record.stats.items()}
        | {f"versions.{printable(name)}": value for name, value in record.versions.items()}
        for record in records
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*plain, *sorted({name for row in rows for name in row} - set(plain))])
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    return text.getvalue()


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
