import click

from xwsat.cli.inputs import Inputs, problem_options
from xwsat.cli.output import Output, note, output_options
from xwsat.cli.solving import long_run_options, watch_option
from xwsat.search.settings import Settings
from xwsat.tasks.fill import fill
from xwsat.watch import Watch


@click.command("fill")
@problem_options
@click.option("-n", type=click.IntRange(1), metavar="N", help="Find this many different fills.")
@long_run_options
@watch_option
@output_options
def command(inputs: Inputs, n: int | None, settings: Settings, watch: Watch, output: Output) -> None:
    """Fill GRID from the WORDS lists, or from the built-in list.

    GRID is a file, - for stdin, or a size such as 5x5.
    """
    result = fill(inputs.problem, settings, watch, n=n or 1)
    if n and 0 < len(result.fills) < n:
        why = "there are no more" if result.count else "time ran out"
        note(f"found {len(result.fills)} of {n} fills: {why}")
    theme = frozenset(each.word for each in inputs.problem.requirements.theme)
    output.finish(result, inputs.puzzle, several=n is not None, theme=theme)
