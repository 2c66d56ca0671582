from collections.abc import Iterable

import click

from xwsat.cli.bundle import Decorator, bundle
from xwsat.cli.lexicon import WORD_OPTIONS, WORDS, Lexicon
from xwsat.cli.output import json_option, note, print_json
from xwsat.cli.progress import clear_progress, open_watch
from xwsat.formats.rule_text import pattern_of
from xwsat.formats.word_list.sources import DOWNLOADS, read_sources


@click.group("words")
def command() -> None:
    """Report on word lists, search them, or download one."""


def _lexicon_options(*more: str) -> Decorator:
    """Those of a fill's options that say something of a single word."""
    names = ("charset", "keep_letters", "min_score", *more)
    return bundle("lexicon", Lexicon, WORDS, *(each for each in WORD_OPTIONS if each.name in names))


@command.command("info")
@_lexicon_options()
@json_option
def info(lexicon: Lexicon, as_json: bool) -> None:
    """Count WORDS by length and score, and list each line that was changed or skipped."""
    from xwsat.formats.word_list.report import examine

    report = examine(read_sources(lexicon.paths, lexicon.charset), lexicon.keep_letters)
    floor = lexicon.requirements.min_score
    lengths, bands = report.by_length(floor), report.by_score(floor)
    total, alphabet = sum(lengths.values()), report.words.alphabet
    if as_json:
        notes = [
            {"file": name, "line": each.line, "text": each.text, "action": each.action, "reason": each.reason}
            for name, each in report.notes
        ]
        scores = [{"min": _plain(low), "max": _plain(high), "count": count} for low, high, count in bands]
        print_json(
            {"words": total, "alphabet": alphabet, "lengths": lengths, "scores": scores, "lines": notes}
        )
        return
    click.echo(f"words: {total:,}\nletters: {alphabet}")
    _table("length", [(str(length), count) for length, count in lengths.items()])
    _table("score", [(_band(low, high), count) for low, high, count in bands])
    if report.notes:
        click.echo()
    _echo(f"{name}:{each.line}: {each.action} {each.text!r}: {each.reason}" for name, each in report.notes)


@command.command("match")
@click.argument("pattern")
@_lexicon_options("ban", "ban_files")
@click.option("-n", "most", type=click.IntRange(min=1), metavar="N", help="Show only the N best.")
@json_option
def match(pattern: str, lexicon: Lexicon, most: int | None, as_json: bool) -> None:
    """List the WORDS that fit PATTERN, best first.

    ? is any letter, * any run of letters, [AEIOU] one of these, and [^AEIOU] none of these.
    """
    pattern = pattern_of(pattern, lexicon.keep_letters)
    words, rules = lexicon.words, lexicon.requirements
    found = [
        (word, _plain(score))
        for word, score in words.matching(pattern)
        if score > 0 and score >= rules.min_score and word not in rules.banned
    ]
    if as_json:
        entries = [
            {
                "word": word,
                "score": score,
                "spelling": words.spelling(word),
                "enumeration": words.enumeration(word),
            }
            for word, score in found[:most]
        ]
        print_json({"count": len(found), "entries": entries})
    elif found:
        # The lines are a word list themselves, with the spelling as a comment.
        _echo(
            _entry(word, score, words.spelling(word), words.enumeration(word)) for word, score in found[:most]
        )
    else:
        note("no word matches")


@command.command("get")
@click.argument("name", type=click.Choice(list(DOWNLOADS)))
@click.option("--url", metavar="URL", help="Download from this address instead.")
@json_option
def get(name: str, url: str | None, as_json: bool) -> None:
    """Download a list, which its name then stands for wherever WORDS is taken.

    cwl is Crossword Nexus's Collaborative Word List, under the MIT licence.
    """
    from xwsat.formats.word_list.download import download

    path, size = download(name, url, open_watch(None))
    clear_progress()
    if as_json:
        print_json({"name": name, "path": str(path), "words": size})
    else:
        click.echo(f"{name} now names {path}: {size:,} words")


def _plain(score: float) -> float:
    return int(score) if score.is_integer() else score


def _band(low: float, high: float) -> str:
    return "0 (never)" if high == 0 else f"{_plain(low)}" if low == high else f"{_plain(low)}-{_plain(high)}"


def _entry(word: str, score: float, spelling: str, enumeration: str) -> str:
    return f"{word};{score}" + (f";{spelling} {enumeration}" if spelling.upper() != word else "")


def _table(title: str, rows: list[tuple[str, int]]) -> None:
    click.echo(f"\n{title:>11} {'words':>9}")
    _echo(f"{label:>11} {count:>9,}" for label, count in rows)


def _echo(lines: Iterable[str]) -> None:
    click.echo("".join(f"{line}\n" for line in lines), nl=False)
