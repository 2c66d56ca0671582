"""What every subcommand has in common: help under headings, protected inputs, and an answer when cut off."""

import json
import sys
from typing import Any, NoReturn

import click

from xwsat import files
from xwsat.cli import exit_codes
from xwsat.cli.headings import Heading, heading_of
from xwsat.cli.progress import note
from xwsat.cli.run import OutOfTime

_FEW_OPTIONS = 10  # up to this many are easier to read with no headings

_UNGUARDED = {"serve"}  # the editor is long-lived, and saves the files that it opens
_VERDICT_KEYS = {"check": "sound", "crosscheck": "agree"}  # in JSON, these are null when undecided


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        if self.name in _UNGUARDED:
            return super().invoke(ctx)
        with files.protecting_inputs():
            for path in self._values_of("-o", ctx):
                files.reserve(path)
            # Reading would not protect these: a binary is only run, and a recipe may be read mid-search.
            for path in self._values_of("--solver", ctx) + self._values_of("--encoding", ctx):
                files.protect(path)
            try:
                return super().invoke(ctx)
            except OutOfTime:
                self._end_undecided(as_json=bool(ctx.params.get("as_json")))

    def _end_undecided(self, as_json: bool) -> NoReturn:
        """The command was cut off before it had anything to show."""
        note("time ran out while the input was being read or compiled")
        if as_json:
            keys: dict[str, str | None] = {"status": "unknown"}
            if self.name in _VERDICT_KEYS:
                keys[_VERDICT_KEYS[self.name]] = None
            click.echo(json.dumps(keys))
        else:
            click.echo("unknown: undecided at the time limit")
        sys.exit(exit_codes.UNDECIDED)

    def _values_of(self, flag: str, ctx: click.Context) -> list[Any]:
        """What the command line gives for this option, if the command has it."""
        for option in self.params:
            if flag in option.opts and (given := ctx.params[str(option.name)]):
                return list(given) if option.multiple else [given]
        return []

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        if len(options) <= _FEW_OPTIONS:
            super().format_options(ctx, formatter)
            return
        for heading in Heading:
            rows = [each.get_help_record(ctx) for each in options if heading_of(each) is heading]
            if any(rows):
                with formatter.section(heading.value):
                    formatter.write_dl([row for row in rows if row])


def _first_sentence(text: str) -> str:
    """For the list of commands, where click would cut it short at the end of the line."""
    first_paragraph = " ".join(text.split("\n\n")[0].split())
    return first_paragraph.split(". ")[0].removesuffix(".") + "."


def adopted(plain: click.Command) -> click.Command:
    """The command, or each command of a group, as a `Command`, so that none can forget to be one."""
    if isinstance(plain, click.Group):
        plain.commands = {name: adopted(each) for name, each in plain.commands.items()}
        return plain
    return Command(
        plain.name,
        context_settings=plain.context_settings,
        callback=plain.callback,
        params=plain.params,
        help=plain.help,
        epilog=plain.epilog,
        short_help=_first_sentence(plain.help or ""),
    )
