import shlex
from collections.abc import Set
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

import click

from xwsat import files
from xwsat.cli.figures import verdict
from xwsat.cli.flaws import warn_of_flaws
from xwsat.cli.inputs import Inputs
from xwsat.cli.json_keys import Keys
from xwsat.cli.lexicon import Lexicon, lexicon_options
from xwsat.cli.message import Hiding, message_options
from xwsat.cli.output import TIMED_OUT, Output, output_options, print_json, print_text
from xwsat.cli.progress import note
from xwsat.cli.run import Run
from xwsat.cli.shaping import Shaping, shaping_options
from xwsat.cli.solving import run_option, settings_options
from xwsat.cli.theming import Theming, theme_rule_options
from xwsat.errors import InputError, WarningKind, some_of, warn
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.style import FREEFORM
from xwsat.puzzle.turns import with_turns
from xwsat.puzzle.wordlist import WordList
from xwsat.settings import Settings
from xwsat.tasks.best.rank import Candidate, rank_grids
from xwsat.tasks.result import Result
from xwsat.tasks.theme import TOP, ThemeResult, fit_theme

CHOOSING_SECONDS = 100  # the time limit when there are several grids, unless one is given
FEW_WORDS = 300  # a list this short is a vocabulary, which fills hardly any grid
MOST_NAMED = 40  # theme words in one message


@click.command("theme")
@click.argument("theme")
@lexicon_options
@click.option("--grid", "sources", multiple=True, metavar="FILE_OR_DIR", help="Grids to try. Repeatable.")
@click.option(
    "--top", type=click.IntRange(1), metavar="N", help=f"Search the N best grids.  [default: {TOP}]"
)
@click.option("--rank", is_flag=True, help="Print the grids' ranking, and search none.")
@click.option("--design", is_flag=True, help="Make the grid as well, to suit the theme.")
@shaping_options
@theme_rule_options
@message_options
@run_option
@settings_options
@output_options
def command(
    theme: str,
    lexicon: Lexicon,
    sources: tuple[str, ...],
    top: int | None,
    rank: bool,
    design: bool,
    shaping: Shaping,
    theming: Theming,
    hiding: Hiding,
    run: Run,
    settings: Settings,
    output: Output,
) -> None:
    """Fill a grid with as many of the words in THEME as possible, and the rest from the WORDS lists.

    THEME has a word or phrase a line. WORD;3 gives it a weight, and !WORD requires it.

    A grid file is used as drawn. The grids of a folder, or of the built-in library if there is no --grid,
    are also turned and reflected. Without --timeout, the search of several grids stops after 100 seconds, and
    that of one goes on until the best is proved. Ctrl-C gives the best so far.

    --style american or british tries only the built-in grids of that style. --design makes a new grid of any
    style instead, and stops after 100 seconds unless there is a --timeout. --size and the other options that
    shape a grid need it.
    """
    if design:
        _check_options_for_design(shaping, chooses_grids=bool(sources or top or rank))
    else:
        _check_options_for_grids(shaping, sources)
    if rank and output.path:
        raise InputError("--rank fills no grid, so there is nothing for -o to write")
    rules = replace(theming, theme=theme).requirements(lexicon)
    rules = hiding.requirements(rules, lexicon.folding)
    if design:
        _design(shaping, lexicon, rules, hiding, run, settings, output)
    puzzles = _read_grids(sources, lexicon, shaping.block) if sources else _library(shaping.style)
    grids = {name: puzzle.grid for name, puzzle in puzzles.items()}

    ranked = rank_grids(grids, WordList.of([], folding=lexicon.folding), rules)
    unfit = _fitting_no_grid(ranked)
    if unfit:
        warn(f"theme words that fit no slot: {_listed(rules, unfit)}", WarningKind.SKIPPED)
    if rank:
        run.lift_limit()
        _print_ranking(ranked[:top], output.as_json)
        return

    if len(grids) > 1:
        run.limit_by_default(CHOOSING_SECONDS)
    result = run.search(
        partial(fit_theme, grids, lexicon.words, rules, settings, top=top or TOP),
        on_fill=lambda better: run.say(f"{_figures(better, rules)} in {better.name}"),
        until_proof=True,
    )

    if _may_want_a_criss_cross(result, rules, lexicon):
        note(f"for a puzzle of only these words: xwsat design --style freeform --theme {shlex.quote(theme)}")
    keys: Keys = {"unfit": _in_order(rules, unfit)}
    if result.status == "unfillable":
        result = replace(result, reason=_why_unfillable(ranked))
    if result.fill is None or result.name is None:
        output.finish(result, extra=keys)
    chosen = puzzles[result.name]
    note(f"{_figures(result, rules)} in {result.name}: {_verdict(result, len(grids))}")
    keys |= {"grid_name": result.name} | _report_placing(result, rules, unfit)
    keys |= warn_of_flaws(result, lexicon.words, rules, chosen.grid)
    result, message = hiding.shown(result, rules, output)
    output.finish(result, chosen, theme=rules.theme_words, extra=keys | message)


def _check_options_for_grids(shaping: Shaping, sources: tuple[str, ...]) -> None:
    if shaping != Shaping(block=shaping.block, style=shaping.style):
        raise InputError("--size, --from, --symmetry and the like shape a new grid, so they need --design")
    if shaping.style and sources:
        raise InputError("--style chooses among the built-in grids, so it does not go with --grid")
    if shaping.style not in (None, "american", "british"):
        raise InputError(
            f"the built-in grids are american or british, so --style {shaping.style} needs --design"
        )


def _check_options_for_design(shaping: Shaping, chooses_grids: bool) -> None:
    if chooses_grids:
        raise InputError(
            "--design makes its own grid, so it takes no --grid, --top or --rank; --from starts one"
        )
    if shaping.style == FREEFORM:
        raise InputError("for a criss-cross of these words alone: xwsat design --style freeform --theme FILE")


def _design(
    shaping: Shaping,
    lexicon: Lexicon,
    rules: Requirements,
    hiding: Hiding,
    run: Run,
    settings: Settings,
    output: Output,
) -> NoReturn:
    from xwsat.tasks import theme_design

    run.limit_by_default(theme_design.SECONDS)
    source = shaping.start_puzzle(lexicon)
    specification = theme_design.specify(source.grid, lexicon.words, rules, shaping.style_for(source.grid))
    style, rules = specification.style, specification.requirements
    unfit = set(rules.theme_words - specification.weights.keys())
    if unfit:
        warn(f"theme words that no entry can take: {_listed(rules, unfit)}", WarningKind.SKIPPED)
    announced: set[float | None] = set()

    def announce(better: Result) -> None:
        if better.objective not in announced:  # a fill may be better in its other entries alone
            announced.add(better.objective)
            run.say(_figures(better, rules))

    result = run.search(
        partial(theme_design.design_theme, source.grid, lexicon.words, rules, settings, style=style),
        on_fill=announce,
    )
    keys: Keys = {"unfit": _in_order(rules, unfit), "style": style.name, "symmetry": style.symmetry}
    if result.fill is None:
        output.finish(result, extra=keys, why_unknown=result.reason or TIMED_OUT)
    note(f"{_figures(result, rules)}: {'optimal' if result.optimal else 'not proved optimal'}")
    keys |= _report_placing(result, rules, unfit)
    keys |= warn_of_flaws(result, lexicon.words, rules, source.grid)
    result, message = hiding.shown(result, rules, output)
    output.finish(result, source if shaping.start else None, theme=rules.theme_words, extra=keys | message)


# The grids to try, by name.


def _library(style: str | None) -> dict[str, Puzzle]:
    from xwsat.formats.library import library_grids

    turned = with_turns(library_grids(style))
    return {name: Puzzle(grid) for name, grid in turned.items()}


def _read_grids(sources: tuple[str, ...], lexicon: Lexicon, block: str | None) -> dict[str, Puzzle]:
    if len(sources) == 1:  # of several, -o might replace one with the fill of another
        files.allow_replacing(sources[0])
    reader = Inputs(grid="", named=lexicon, block=block)
    puzzles: dict[str, Puzzle] = {}
    for source in sources:
        if Path(source).is_dir():
            puzzles |= _with_turns(_read_folder(source, reader))
        else:
            puzzles[source] = reader.read(source)
    return puzzles


def _read_folder(folder: str, reader: Inputs) -> dict[str, Puzzle]:
    paths = sorted(str(path) for path in Path(folder).glob("[!.]*") if path.is_file())
    puzzles = {}
    for path in paths:
        try:
            puzzles[path] = reader.read(path)
        except InputError as error:
            warn(f"skipped {error}", WarningKind.SKIPPED)
    if not puzzles:
        raise InputError(f"{folder}: the folder holds no grids")
    return puzzles


def _with_turns(puzzles: dict[str, Puzzle]) -> dict[str, Puzzle]:
    """A grid as it was drawn keeps its title and clues; a turned one has none."""
    turned = with_turns({name: puzzle.grid for name, puzzle in puzzles.items()})
    return {name: puzzles.get(name) or Puzzle(grid) for name, grid in turned.items()}


# The ranking.


def _fitting_no_grid(ranked: list[Candidate]) -> set[str]:
    unfit_in_each = [set(candidate.problem.unfit_theme_words()) for candidate in ranked]
    return set.intersection(*unfit_in_each)


def _bound(candidate: Candidate) -> float | None:
    """None for a grid that has no room for the theme words that are required."""
    return candidate.bound if candidate.bound >= 0 else None


def _print_ranking(ranked: list[Candidate], as_json: bool) -> None:
    if as_json:
        rows = [
            {"name": each.name, "score": each.score, "bound": _bound(each), "placements": each.placements}
            for each in ranked
        ]
        print_json({"grids": rows})
        return
    most_placements = max(each.placements for each in ranked)
    width = max(len("placements"), len(f"{most_placements:,}"))
    print_text(f"rank  bound  score  {'placements':>{width}}  grid")
    for place, each in enumerate(ranked, 1):
        bound = "-" if _bound(each) is None else each.bound
        print_text(f"{place:4}  {bound:>5}  {each.score:5}  {each.placements:{width},}  {each.name}")


# The result.


def _may_want_a_criss_cross(result: ThemeResult, rules: Requirements, lexicon: Lexicon) -> bool:
    """Whether the user brought only a few words of their own, and the grid does not hold them all."""
    only_a_few = not lexicon.paths or len(lexicon.words) < FEW_WORDS
    return only_a_few and _placed(result, rules) != rules.theme_words


def _why_unfillable(ranked: list[Candidate]) -> str:
    if _bound(ranked[0]) is None:
        return "no grid has room for the theme words that are required"
    return "no grid can be filled"


def _report_placing(result: Result, rules: Requirements, unfit: set[str]) -> Keys:
    """Says which theme words were placed and which were not, and gives the JSON keys."""
    placed = _placed(result, rules)
    left_out = rules.theme_words - placed - unfit
    note(f"placed: {_listed(rules, placed)}")
    if left_out:
        note(f"left out: {_listed(rules, left_out)}")
    return {"theme": _in_order(rules, placed)}


def _placed(result: Result, rules: Requirements) -> frozenset[str]:
    entries = result.fill.entries if result.fill else ()
    return rules.theme_words & {entry.word for entry in entries}


def _in_order(rules: Requirements, words: Set[str]) -> list[str]:
    """These theme words, in the order of their file."""
    return [each.word for each in rules.theme if each.word in words]


def _listed(rules: Requirements, words: Set[str]) -> str:
    return some_of(_in_order(rules, words), MOST_NAMED) or "none"


def _figures(result: Result, rules: Requirements) -> str:
    figures = f"{len(_placed(result, rules))} of {len(rules.theme)} theme words"
    if any(each.weight != 1 for each in rules.theme):
        figures += f", weight {result.objective}"
    return figures


def _verdict(result: ThemeResult, grid_count: int) -> str:
    if result.settled and not result.optimal:
        return (
            f"none of the {result.searched} grids searched does better; "
            f"the bound for all {grid_count} is {result.bound}, and --top searches more"
        )
    return verdict(result)
