"""The solver's fills of a pattern as it stands, and a plain design for a search to start from."""

from dataclasses import replace

from xwsat.design.designer import Designer, Filled
from xwsat.design.filling import try_best, try_fill
from xwsat.design.pattern import Blocks, Pattern, letters_of
from xwsat.design.themed.specification import Themed, ThemeSpecification
from xwsat.puzzle.grid import Grid
from xwsat.search.plan import credited
from xwsat.settings import Settings

_FILL_EFFORT = 1.0
PACKING_EFFORT = 0.7


def filled(specification: ThemeSpecification, pattern: Pattern, settings: Settings) -> Themed | None:
    """Round the letters that the pattern has, if a short search finds a fill."""
    attempt = try_fill(specification.problem(pattern), settings, _FILL_EFFORT)
    if attempt.grid is None:
        return None
    return specification.themed(pattern.blocks, attempt.grid, attempt.decided_by)


def packed(
    specification: ThemeSpecification,
    blocks: Blocks,
    settings: Settings,
    start: Grid | None = None,
    goal: int | None = None,
) -> Themed | None:
    """The pattern, with as much theme weight as a short search finds: from a fill, or from a goal up."""
    if not specification.style.allows_down:  # a fill cannot keep theme words to across slots
        return None
    problem = specification.problem(specification.pattern(blocks, {}))
    attempt = try_best(problem, "theme", settings, PACKING_EFFORT, start, goal)
    if attempt.grid is None:
        return None
    rough = specification.themed(blocks, attempt.grid, attempt.decided_by)
    # Packing cares little for the filler, and a plain fill round the same words shuns weak ones.
    refilled = filled(specification, specification.pattern(blocks, rough.theme), settings) or rough
    return refilled._replace(decided_by=credited(rough.decided_by, refilled.decided_by))


def first_design(specification: ThemeSpecification, settings: Settings) -> Themed | None:
    """A grid that has the required words, and seeks no others. None if no pattern of the style has a fill."""
    plain = specification.with_required
    if plain.style.allows_down:  # a short list may fill no grid without the theme's words
        plain = replace(plain, words=specification.fill_words)
    designer = Designer(plain, settings, worker=0, densest=False)
    tried = None
    while not designer.finished:
        latest = designer.step().latest
        if latest is None or latest is tried:
            continue
        tried = latest
        found = _under_theme_rules(specification, latest, settings)
        if found:
            return found
    return None


def _under_theme_rules(
    specification: ThemeSpecification, design: Filled, settings: Settings
) -> Themed | None:
    """The design's own fill, if it keeps the rules for theme words. Else another fill of its pattern."""
    fully_lettered = replace(design.pattern, letters=letters_of(design.grid))
    as_it_is = filled(specification, fully_lettered, settings)
    if as_it_is:
        return as_it_is._replace(decided_by=design.decided_by)
    refilled = filled(specification, design.pattern, settings)
    return refilled or packed(specification, design.pattern.blocks, settings)
