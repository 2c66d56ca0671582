"""An objective as a sum for the model to maximise, and the way back to the user's units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xwsat.compiler.compilation import Compilation
from xwsat.errors import InputError
from xwsat.model.constraints import Clause, Floats, Ints, Literal, Origin, Term
from xwsat.puzzle.objective import PLACES, TILES, WEAK_BELOW, Objective
from xwsat.puzzle.wordlist import Words

LOWEST = Origin("lowest score")
MAX_SUM = 1 << 52  # sums stay exact as floats


@dataclass(frozen=True)
class Gauge:
    """Reads the model's sum in the objective's own units."""

    value: Callable[[int], float]

    def bound(self, reached: int, bound: int) -> float:
        """The best value that a fill can have whose sum is from `reached` to `bound`."""
        return self.value(bound)


@dataclass(frozen=True)
class _ScoreGauge(Gauge):
    penalty: int  # for a weak entry: more than any total, so the sum holds both figures
    most: int

    def bound(self, reached: int, bound: int) -> float:
        as_weak = reached // self.penalty == bound // self.penalty
        return self.value(min(bound % self.penalty, self.most) if as_weak else self.most)


def state(compilation: Compilation, objective: Objective) -> Gauge:
    """Gives the model its objective, and priors that lean towards it. The fills stay the same."""
    compilation.model.symmetry = None
    return _MEASURES[objective.by](compilation, objective)


def _score(compilation: Compilation, _: Objective) -> Gauge:
    problem, model = compilation.problem, compilation.model
    typed = [
        problem.words.score(word) or 0 for slot in problem.grid.slots if (word := problem.grid.typed(slot))
    ]
    scores = {words: np.nan_to_num(listed) for words, listed in _listed_scores(compilation).items()}
    every = np.unique(np.concatenate([typed, *scores.values()])).round(PLACES)
    unit = next(10**places for places in range(PLACES + 1) if (every.round(places) == every).all())
    if every.max(initial=0) * unit * len(problem.grid.slots) ** 2 > MAX_SUM:
        raise InputError("the scores are too large, or have too many decimal places, to be added up exactly")
    points = {words: np.rint(each * unit).astype(np.int64) for words, each in scores.items()}
    given = sum(round(score * unit) for score in typed)
    most = sum(int(points[slot.words].max(initial=0)) for slot in compilation.slots)
    weak = {words: listed < WEAK_BELOW for words, listed in _listed_scores(compilation).items()}
    penalty = most + 1
    model.objective = compilation.terms(lambda words: points[words] - penalty * weak[words])
    _lean(compilation, lambda words: -4.0 * weak[words])
    return _ScoreGauge(lambda total: (total % penalty + given) / unit, penalty, most)


def _lowest(compilation: Compilation, _: Objective) -> Gauge:
    model, scores = compilation.model, _listed_scores(compilation)
    every = np.unique(np.concatenate([[], *scores.values()]))
    levels = every[every > 0].tolist()
    # The last level is above every score: only a fill with no scored entry reaches it.
    level = model.variable(len(levels) + 1, "lowest score")
    above = [Literal(level, np.arange(index + 1, len(levels) + 1)) for index in range(len(levels))]
    scoring = {words: _rows_at(listed, levels) for words, listed in scores.items()}
    for slot in compilation.slots:
        for higher, rows in zip(above, scoring[slot.words], strict=True):
            if len(rows):
                model.add(Clause((~higher, ~Literal(slot.table.row, rows)), LOWEST))
    model.objective = [Term(level, np.arange(len(levels) + 1))]
    values = [*levels, max((score for score in _top_scores(compilation)), default=0)]
    return Gauge(lambda index: values[index])


def _top_scores(compilation: Compilation) -> list[float]:
    return [float(words.scores.max(initial=0)) for words in compilation.problem.words.by_length.values()]


def _rows_at(scores: Floats, levels: list[float]) -> list[Ints]:
    order = np.argsort(scores, kind="stable")
    starts, ends = (np.searchsorted(scores[order], levels, side) for side in ("left", "right"))
    return [order[start:end] for start, end in zip(starts, ends, strict=True)]


def _scrabble(compilation: Compilation, _: Objective) -> Gauge:
    points = np.array([TILES.get(letter, 0) for letter in compilation.words.alphabet], np.int64)
    cells = compilation.letters.values()
    compilation.model.objective = [Term(variable, points) for cell in cells for variable in cell]
    _lean(compilation, lambda words: 0.5 * points[words.rows].sum(axis=1))
    return Gauge(float)


def _theme(compilation: Compilation, _: Objective) -> Gauge:
    problem = compilation.problem
    if not problem.requirements.theme:
        raise InputError("there are no theme words to fit: name a file of them with --theme")
    weights = {words: np.zeros(len(words.rows), np.int64) for words in {s.words for s in compilation.slots}}
    for each in problem.requirements.theme:
        words, row = compilation.words.of_length(len(each.word)), compilation.words.find(each.word)
        if words in weights and row is not None:
            weights[words][row] = each.weight
    compilation.model.objective = compilation.terms(weights.__getitem__)
    typed = {problem.grid.typed(slot) for slot in problem.grid.slots}
    given = sum(each.weight for each in problem.requirements.theme if each.word in typed)
    return Gauge(lambda total: total + given)


def _near(compilation: Compilation, objective: Objective) -> Gauge:
    grid, near, model = compilation.problem.grid, objective.near, compilation.model
    assert near is not None
    if (near.height, near.width) != (grid.height, grid.width):
        raise InputError(
            f"the fill to stay near is {near.height}x{near.width}, and the grid {grid.height}x{grid.width}"
        )
    symbols, forced = np.array(list(compilation.words.alphabet), str), 0
    changes: dict[int, Ints] = {}
    for position, was in near.cells():
        cell = grid[position]
        if not (was.letters or was.block):
            continue
        if cell.letters or cell.block:
            forced += (cell.letters, cell.block) != (was.letters, was.block)
        else:
            changes[compilation.letters[position][0]] = -(symbols != was.letters).astype(np.int64)
    model.objective = [Term(variable, weights) for variable, weights in changes.items()]
    for table in model.tables:
        columns = zip(table.scope, table.rows.T, strict=True)
        changed = sum(changes[variable][column] for variable, column in columns if variable in changes)
        model.priors[table.row] = model.priors.get(table.row, np.zeros(len(table.rows))) + 3.0 * changed
    return Gauge(lambda total: forced - total)


def _listed_scores(compilation: Compilation) -> dict[Words, Floats]:
    """The user's score for each row: not a number for a theme word that is in no list."""
    scores = {slot.words: slot.words.scores.copy() for slot in compilation.slots}
    for each in compilation.problem.requirements.theme:
        words, row = compilation.words.of_length(len(each.word)), compilation.words.find(each.word)
        if words in scores and row is not None:
            scores[words][row] = compilation.problem.words.score(each.word) or np.nan
    return scores


def _lean(compilation: Compilation, towards: Callable[[Words], Floats]) -> None:
    priors = compilation.model.priors
    shared: dict[tuple[Words, int], Floats] = {}
    before = dict(priors)  # keeps each array alive, and so its id its own
    for slot in compilation.slots:
        prior = before.get(slot.table.row)
        if (key := (slot.words, id(prior))) not in shared:
            shared[key] = (towards(slot.words) + (0 if prior is None else prior)).astype(np.float32)
        priors[slot.table.row] = shared[key]


_MEASURES = {"score": _score, "min": _lowest, "scrabble": _scrabble, "theme": _theme, "near": _near}
