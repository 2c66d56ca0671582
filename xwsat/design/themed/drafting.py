"""The search by drafts: which specifications it suits, and how its grids become fills."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xwsat.design import DRAFT
from xwsat.design.themed.contests import Contests
from xwsat.design.themed.drafter import Drafter
from xwsat.design.themed.fills import filled, first_design
from xwsat.design.themed.frame import DraftFrame
from xwsat.design.themed.openings import Openings
from xwsat.design.themed.specification import Themed, ThemeSpecification
from xwsat.design.themed.vocabulary import DraftGrid, Vocabulary, cells_of
from xwsat.design.themed.walk import Walk
from xwsat.puzzle.grid import Position
from xwsat.search.kernels.interface import Kernels
from xwsat.settings import Settings

_MOST_LETTERS = 100  # in an alphabet
_MOST_UNPINNED = 3  # required words: a draft seldom has more, all at once
_LEAST_SIDE = 5


def can_draft(specification: ThemeSpecification, settings: Settings) -> bool:
    """A draft knows the Romanian rules, its frame, and which words it may use together.

    Other rules would refuse most drafts. And drafting is hand-written, so it never runs if a backend, recipe
    or solver was asked for.
    """
    style, rules, grid = specification.style, specification.requirements, specification.grid
    is_romanian = style.name == "romanian" and style.min_length == 2 and style.allows_down
    counts_entries = style.max_words is not None or any([rules.max_below, rules.at_most])
    has_other_rules = any([rules.symmetric_theme, rules.pangram, rules.max_shared, rules.no_cross])
    has_void_or_rebus = any(cell.void or len(cell.letters) > 1 for _, cell in grid.cells())
    return (
        is_romanian
        and settings.automatic
        and not (counts_entries or has_other_rules or has_void_or_rebus)
        and min(grid.height, grid.width) >= _LEAST_SIDE
        and len(specification.fill_words.alphabet) <= _MOST_LETTERS
    )


def drafted_grids(
    specification: ThemeSpecification, kernels: Kernels, settings: Settings, random: np.random.Generator
) -> Iterator[Themed]:
    """Ever heavier grids, until one has every theme word."""
    grid = specification.grid
    vocabulary = Vocabulary(
        specification.fill_words, specification.fill_requirements, max(grid.height, grid.width)
    )
    frame = DraftFrame(specification.style, grid.height, grid.width, vocabulary.alphabet)
    frame.pin_start(specification.with_required.start)
    goal = 0
    if specification.requirements.message or len(specification.required) > _MOST_UNPINNED:
        design = first_design(specification, settings)
        if design is None:
            return
        yield design
        _pin_as_in(design, frame, specification)
        goal = design.weight + 1

    openings = Openings(frame, vocabulary, random)
    walk = Walk(Drafter(kernels, vocabulary, frame, random), openings, random, goal)
    drafts = Contests(walk, openings, random).steps()
    while walk.goal <= specification.bound:
        draft = next(drafts)
        themed = None if draft is None else _as_fill(draft, vocabulary, specification, settings)
        if themed:
            walk.goal = themed.weight + 1
            yield themed._replace(decided_by=DRAFT)


def _pin_as_in(design: Themed, frame: DraftFrame, specification: ThemeSpecification) -> None:
    rules = specification.requirements
    if rules.message:
        frame.pin_message(design.grid, rules.message, rules.along)
    for word in specification.required:
        frame.pin_entry(design.theme[word], word)


def _as_fill(
    draft: DraftGrid, vocabulary: Vocabulary, specification: ThemeSpecification, settings: Settings
) -> Themed | None:
    """The filler is chosen again, as any fill's is, for good words. If that fails, the draft's own stays."""
    height, width = draft.shape
    theme = {}
    letters: dict[Position, str] = {}
    for entry in vocabulary.entries(draft):
        word = vocabulary.text(entry.word)
        cells = tuple(divmod(cell, width) for cell in cells_of(entry, height, width))
        letters.update(zip(cells, word, strict=True))
        if word in specification.weights:
            theme[word] = cells
    pattern = specification.pattern(draft == vocabulary.block, theme)
    refilled = filled(specification, pattern, settings)
    return refilled or filled(specification, replace(pattern, letters=letters), settings)
