"""Output of any length: it is printed as it is made, so that `| head` is quick and memory stays small."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import click

_FIRST, _LATER = 100, 5000  # lines in one write


def blocks(pieces: Iterable[str], end: str = "\n") -> Iterator[str]:
    rest, size = iter(pieces), _FIRST
    while block := list(islice(rest, size)):
        yield end.join(block) + end
        size = _LATER


def print_lines(lines: Iterable[str]) -> None:
    for block in blocks(lines):
        click.echo(block, nl=False)


def print_json_list(keys: Mapping[str, Any], name: str, items: Iterable[Any]) -> None:
    """One JSON object: the keys, and last the items under `name`."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    click.echo(encode({**keys, name: []}).removesuffix("]}"), nl=False)
    for block in blocks((", " * bool(index) + encode(item) for index, item in enumerate(items)), end=""):
        click.echo(block, nl=False)
    click.echo("]}")
