import shlex
import sys

import click

from xwsat.cli.inputs import Inputs, problem_options
from xwsat.cli.output import EXIT_CODES, Output, json_option, note, print_json, result_json
from xwsat.cli.progress import clear_progress
from xwsat.cli.solving import settings_options, watch_option
from xwsat.search.settings import Settings
from xwsat.tasks.prove import prove
from xwsat.watch import Watch


@click.command("prove")
@problem_options
@click.option("-o", "--output", "folder", required=True, metavar="DIR", help="The certificate's folder.")
@settings_options
@watch_option
@json_option
def command(inputs: Inputs, folder: str, settings: Settings, watch: Watch, as_json: bool) -> None:
    """Write a certificate that GRID has no fill, or print a fill."""
    proof = prove(inputs.problem, folder, settings, watch)
    result = proof.result
    if result.status != "unfillable":
        if result.fill:
            note("No certificate is written: the grid has a fill.")
        Output(as_json).finish(result, inputs.puzzle)
    clear_progress()
    if as_json:
        print_json(result_json(result) | {"certificate": folder if proof.certificate else None})
    else:
        click.echo(f"unfillable: {result.reason}" if result.reason else "unfillable")
    if not proof.certificate:
        note(f"There is no certificate: {proof.why_none}.")
        sys.exit(EXIT_CODES["unknown"])
    note(f"The certificate is in {folder}. Check it with `xwsat check {shlex.quote(folder)}`.")
    sys.exit(EXIT_CODES["unfillable"])
