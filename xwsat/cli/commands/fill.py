from functools import partial
from typing import NoReturn

import click

from xwsat.cli.flaws import cache_lemmas, warn_of_flaws_in
from xwsat.cli.inputs import Inputs, fill_options
from xwsat.cli.json_keys import Keys, settings_json
from xwsat.cli.objectives import Optimisation, objective_options
from xwsat.cli.output import Delivery, Output, output_options, reporting_unsound_plugin
from xwsat.cli.progress import note
from xwsat.cli.run import Run
from xwsat.cli.solving import long_run_options, run_option
from xwsat.errors import InputError
from xwsat.puzzle.distance import Distance
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.objective import Objective
from xwsat.puzzle.problem import Problem
from xwsat.settings import Settings
from xwsat.tasks.fill import fill
from xwsat.tasks.result import Result


@click.command("fill")
@fill_options
@click.option("-n", type=click.IntRange(1), metavar="N", help="Find this many different fills.")
@click.option("--differ", type=click.IntRange(1), metavar="K", help="The fills differ in K entries or more.")
@click.option("--fresh", is_flag=True, help="The fills share no answer.")
@objective_options
@run_option
@long_run_options
@output_options
def command(
    inputs: Inputs,
    n: int | None,
    differ: int | None,
    fresh: bool,
    optimisation: Optimisation,
    run: Run,
    settings: Settings,
    output: Output,
) -> None:
    """Fill GRID from the WORDS lists, or from the built-in list.

    GRID is a file, - for stdin, or a size such as 5x5.

    With -n, each fill is printed as it is found, and -o x.puz writes x.puz, x-2.puz and so on.

    With --best, --best-by or --near, the search goes on until the best fill is proved. At --timeout or Ctrl-C
    it gives the best so far.
    """
    apart = Distance(differ, fresh)
    if apart and n is None:
        option = "--differ" if differ else "--fresh"
        raise InputError(f"{option} is about several fills: say how many with -n")
    cache_lemmas(inputs.lexicon, settings.cores)
    problem = inputs.problem
    if _is_full(problem.grid):
        note("the grid is full, so nothing can change: refill it with --clear, or with --keep FILE")
    fills = _Fills(inputs, output, n)
    with reporting_unsound_plugin(output.as_json):
        if optimisation:
            result = _find_best(problem, optimisation.objective(inputs), n or 1, apart, settings, run)
        elif n:
            # No fill is withdrawn once it is found, so each is delivered at once.
            several = partial(fill, problem, settings, n=n, differ=differ, fresh=fresh)
            result = run.search(several, on_fill=fills.catch_up)
        else:
            result = run.search(partial(fill, problem, settings))
    fills.catch_up(result)
    if n and 0 < len(result.fills) < n:
        note(f"found {len(result.fills)} of {n} fills: {_why_no_more(result, apart, run)}")
    fills.finish(result, settings_json(settings))


class _Fills:
    """Delivers each fill once, with its flaws and its hidden message."""

    def __init__(self, inputs: Inputs, output: Output, n: int | None) -> None:
        self._problem = inputs.problem
        self._hiding = inputs.hiding
        self._output = output
        self._numbered = n is not None and n > 1
        theme = self._problem.requirements.theme_words
        self._delivery = Delivery(output, inputs.puzzle, several=n is not None, theme=theme)
        self._first_keys: Keys = {}
        self._hiding.warn_of_unused_mark(output)

    def catch_up(self, so_far: Result) -> None:
        delivered = self._delivery.delivered
        new = enumerate(so_far.fills[delivered:], start=delivered + 1)
        self._delivery.add([self._reviewed(fill, number) for number, fill in new])

    def finish(self, result: Result, keys: Keys) -> NoReturn:
        self._delivery.finish(result, self._first_keys | keys)

    def _reviewed(self, fill: Fill, number: int) -> Fill:
        problem = self._problem
        rules = problem.requirements
        label = number if self._numbered else None
        flaws = warn_of_flaws_in(fill, problem.words, rules, problem.frame.grid, label)
        marked, message = self._hiding.shown_in(fill, rules, self._output)
        if number == 1:
            self._first_keys = flaws | message
        return marked


def _is_full(grid: Grid) -> bool:
    return all(cell.block or cell.letters for _, cell in grid.cells())


def _find_best(
    problem: Problem, aim: Objective, n: int, apart: Distance, settings: Settings, run: Run
) -> Result:
    # A plain fill imports none of the optimiser, because start-up is much of its time.
    from xwsat.cli.figures import figures, verdict
    from xwsat.tasks.best import best_fill

    task = partial(best_fill, problem, settings, by=aim.by, near=aim.near, weights=aim.weights)
    result = run.search(
        partial(task, n=n, differ=apart.differ, fresh=apart.fresh),
        on_fill=lambda better: run.say(figures(problem, aim.by, better)),
        until_proof=True,
    )
    if result.fill:
        note(f"{figures(problem, aim.by, result)}: {verdict(result)}")
    return result


def _why_no_more(result: Result, apart: Distance, run: Run) -> str:
    if result.count:  # which is known only once every fill has been found
        return "there are no more"
    if run.stopped:
        return "the search was stopped"
    if run.cut_short or not apart:
        return "time ran out"
    conditions = []
    if apart.fresh:
        conditions.append("does without their answers")
    if apart.differ:
        conditions.append(f"differs from each of them in {apart.differ} entries")
    return f"no other {' and '.join(conditions)}"
