from dataclasses import replace
from typing import NoReturn

import click

from xwsat.cli.flaws import warn_of_flaws_in
from xwsat.cli.json_keys import Keys
from xwsat.cli.lexicon import Lexicon, lexicon_options
from xwsat.cli.message import Hiding, message_options
from xwsat.cli.output import Delivery, Output, output_options
from xwsat.cli.progress import note
from xwsat.cli.run import Run
from xwsat.cli.shaping import Shaping, shaping_options
from xwsat.cli.solving import run_option, settings_options
from xwsat.design.incumbents import Design
from xwsat.errors import InputError
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.objective import WEAK_BELOW
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.requirements import Requirements, ThemeWord
from xwsat.puzzle.start import Start
from xwsat.puzzle.style import FREEFORM
from xwsat.puzzle.wordlist import WordList
from xwsat.settings import Settings
from xwsat.tasks.design import DesignResult, design
from xwsat.watch import Watch


@click.command("design")
@lexicon_options
@shaping_options
@click.option("--theme", metavar="FILE", help="Entries to place, one a line; for a themeless, its seeds.")
@click.option("--densest", is_flag=True, help="Keep looking for a denser grid, until proof or --timeout.")
@click.option("-n", type=click.IntRange(1), metavar="N", help="Design this many grids, the best fill first.")
@click.option("--fresh", is_flag=True, help="The grids share no answer, and each is shown as it comes.")
@message_options
@settings_options
@run_option
@output_options
def command(
    lexicon: Lexicon,
    shaping: Shaping,
    theme: str | None,
    densest: bool,
    n: int | None,
    fresh: bool,
    hiding: Hiding,
    settings: Settings,
    run: Run,
    output: Output,
) -> None:
    """Place the blocks or bars of a new grid, and fill it from the WORDS lists or the built-in list.

    If the theme's lengths do not pair and no grid comes soon, a mirror symmetry, entries down and one more
    column are tried too. Whichever of --symmetry, --no-down and --size you give is kept to.

    --style freeform makes a criss-cross of the --theme words alone, within --size if you give it, and takes
    the clues from the same file. With -o x.pdf it writes a sheet to print, and its key in x-key.pdf.
    """
    if shaping.style == FREEFORM:
        from xwsat.cli import criss_cross

        criss_cross.make(theme, shaping.size, densest, lexicon, settings, run, output)
    if fresh and n is None:
        raise InputError("--fresh is about several designs: say how many with -n")
    source = shaping.start_puzzle(lexicon)
    theme_words = lexicon.read_theme(theme) if theme else ()
    typed = Start(source.grid, shaping.min_length).entries.values()
    rules = lexicon.requirements_sparing([*typed, *(each.word for each in theme_words)])
    rules = hiding.requirements(rules, lexicon.folding)
    words = lexicon.words
    designs = _Designs(source if shaping.start else None, words, rules, hiding, output, n)

    def task(watch: Watch) -> DesignResult:
        return design(
            source.grid,
            words,
            style=shaping.style_for(source.grid),
            theme=theme_words,
            requirements=rules,
            densest=densest,
            n=n or 1,
            fresh=fresh,
            adapt=shaping.adaptations,
            settings=settings,
            watch=watch,
        )

    def announce(so_far: DesignResult) -> None:
        if densest:
            run.say(f"{so_far.objective} blocks")
        elif fresh:  # without --fresh, a later design may outrank this one, so none is delivered early
            designs.catch_up(so_far)
        elif n:
            run.say(f"{len(so_far.designs)} of {n} designs")

    result = run.search(task, on_fill=announce, until_proof=densest)
    if n is None:
        _describe(result)
    if result.status == "unknown" and result.reason:
        note(result.reason)
    designs.catch_up(result)
    if n and 0 < len(result.designs) < n:
        note(f"found {len(result.designs)} of {n} designs: {_why_no_more(fresh, run)}")
    designs.finish(result)


class _Designs:
    """Delivers each design once, with its flaws and its hidden message."""

    def __init__(
        self,
        start: Puzzle | None,
        words: WordList,
        rules: Requirements,
        hiding: Hiding,
        output: Output,
        n: int | None,
    ) -> None:
        self._start = start
        self._words = words
        self._rules = rules
        self._hiding = hiding
        self._output = output
        self._n = n
        self._delivery: Delivery | None = None
        self._first_keys: Keys = {}

    def catch_up(self, so_far: DesignResult) -> None:
        if not so_far.designs:
            return
        if self._delivery is None:
            self._hiding.warn_of_unused_mark(self._output)
            given = so_far.designs[0].given
            self._delivery = Delivery(self._output, self._start, several=self._n is not None, theme=given)
        delivered = self._delivery.delivered
        new = enumerate(so_far.designs[delivered:], start=delivered + 1)
        self._delivery.add([self._reviewed(each, number) for number, each in new])

    def finish(self, result: DesignResult) -> NoReturn:
        if self._delivery is None:
            self._output.finish(result)
        self._delivery.finish(result, self._first_keys)

    def _reviewed(self, each: Design, number: int) -> Fill:
        if self._n:
            changes = f"; with {each.changes}" if each.changes else ""
            note(f"{number}. {_figures(each)}{changes}")
        with_given = replace(self._rules, theme=tuple(map(ThemeWord, sorted(each.given))))
        numbered = self._n is not None and self._n > 1
        flaws = warn_of_flaws_in(each.fill, self._words, with_given, number=number if numbered else None)
        marked, message = self._hiding.shown_in(each.fill, self._rules, self._output)
        if number == 1:
            self._first_keys = message | flaws | {"style": each.style.name, "symmetry": each.style.symmetry}
        return marked


def _describe(result: DesignResult) -> None:
    if result.optimal is not None:
        proof = "optimal" if result.optimal else f"no fill has fewer than {result.bound}"
        note(f"best: {result.objective} blocks; {proof}")
    if result.designs and result.designs[0].changes:
        note(f"no grid came as asked for, so this one is designed with {result.designs[0].changes}")


def _why_no_more(fresh: bool, run: Run) -> str:
    if run.stopped:
        return "the search was stopped"
    if run.cut_short:
        return "time ran out"
    return "no other does without their answers" if fresh else "there are no more"


def _figures(each: Design) -> str:
    blocks = "" if each.style.name == "barred" else f", {each.blocks} blocks"
    scores = f"mean score {each.mean_score:.1f}, {each.weak} under {WEAK_BELOW}"
    return f"{len(each.fill.entries)} words{blocks}, {scores}"
