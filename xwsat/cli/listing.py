"""Lists of any length. A long one is printed as it is made, so `| head` is quick and memory stays small."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import click

# Lines in one write: few at first, so that something appears at once.
_FIRST_BLOCK = 100
_LATER_BLOCKS = 5000


def blocks(pieces: Iterable[str], end: str = "\n") -> Iterator[str]:
    """The pieces, each followed by `end`, joined into a few long strings."""
    rest = iter(pieces)
    size = _FIRST_BLOCK
    while block := list(islice(rest, size)):
        yield end.join(block) + end
        size = _LATER_BLOCKS


def aligned(rows: Sequence[Sequence[str]], gap: str) -> list[str]:
    """A line for each row, with each column as wide as its widest cell."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [gap.join(map(str.ljust, row, widths)).rstrip() for row in rows]


def print_lines(lines: Iterable[str]) -> None:
    for block in blocks(lines):
        click.echo(block, nl=False)


def print_json_list(keys: Mapping[str, Any], name: str, items: Iterable[Any]) -> None:
    """One JSON object: the keys, and last the items under `name`."""
    with_no_items = json.dumps({**keys, name: []}, ensure_ascii=False)
    click.echo(with_no_items.removesuffix("]}"), nl=False)
    for block in blocks(_between_commas(items), end=""):
        click.echo(block, nl=False)
    click.echo("]}")


def _between_commas(items: Iterable[Any]) -> Iterator[str]:
    encoder = json.JSONEncoder(ensure_ascii=False)
    separator = ""
    for item in items:
        yield separator + encoder.encode(item)
        separator = ", "
