import sys

import click

from xwsat.cli.inputs import Inputs, problem_options
from xwsat.cli.output import EXIT_CODES, json_option, note_decider, print_json, result_json
from xwsat.cli.progress import clear_progress
from xwsat.cli.solving import long_run_options, watch_option
from xwsat.settings import Settings
from xwsat.tasks.count import count
from xwsat.watch import Watch


@click.command("count")
@problem_options
@long_run_options
@watch_option
@json_option
def command(inputs: Inputs, settings: Settings, watch: Watch, as_json: bool) -> None:
    """Count the fills of GRID exactly."""
    result = count(inputs.problem, settings, watch)
    clear_progress()
    if as_json:
        print_json(result_json(result))
    elif result.count is None:
        click.echo(f"unknown: at least {result.stats.get('fills_so_far', 0):.0f} at the time limit")
    else:
        click.echo(result.count)
        note_decider(result)
    sys.exit(EXIT_CODES[result.status])
