"""Results as text: for a terminal, a spreadsheet or a paper. Names stay text in each."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import fields

from xwsat.bench.record import Record
from xwsat.bench.tables import Table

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


def printable(text: str) -> str:
    """Names and programs' messages must not steer a terminal, or break an XML file."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def plain_text(table: Table) -> str:
    lines = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligned = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in lines)
    return "\n".join([printable(table.title), *map("  ".join, aligned), *map(printable, table.notes)])


def tex_text(table: Table) -> str:
    """A float for LaTeX, to be read by `\\input`."""

    def row(cells: list[str]) -> str:
        return "    " + " & ".join(map(_tex, cells)) + r" \\"

    caption = " ".join([f"{table.title[:1].upper()}{table.title[1:]}.", *table.notes])
    lines = [
        r"% needs \usepackage{booktabs}",
        r"\begin{table}",
        r"  \centering\small",
        rf"  \caption{{{_tex(caption)}}}",
        rf"  \begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
        *(r"    \toprule", row(table.header), r"    \midrule", *map(row, table.rows), r"    \bottomrule"),
        r"  \end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _tex(text: str) -> str:
    escaped = re.sub("-(?=-)", "-{}", printable(text).translate(_TEX))
    return re.sub(r"(?<!\S)''", "``", escaped)


def csv_text(records: Sequence[Record]) -> str:
    """A row for each run, with a column for each statistic and version."""
    plain = [each.name for each in fields(Record) if each.name not in _NESTED]
    rows = [
        {name: getattr(record, name) for name in plain}
        | {f"stats.{name}": value for name, value in record.stats.items()}
        | {f"versions.{name}": value for name, value in record.versions.items()}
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
