"""An objective as a sum for the model to maximise, and the way back to the user's units."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from xwsat.compiler import theme
from xwsat.compiler.compilation import Compilation
from xwsat.errors import InputError
from xwsat.model.constraints import Floats, Ints, Literal, Origin, Term
from xwsat.puzzle.grid import NO_LETTER, Grid
from xwsat.puzzle.objective import MILLION, PLACES, TILES, WEAK_BELOW, Objective, Weights
from xwsat.puzzle.wordlist import Words

LOWEST = Origin("lowest score")
MAX_SUM = 1 << 49  # the optimiser's sums stay exact as floats

# How much the priors lean, as the log of a factor: for each weak entry, point and changed cell; and for a
# theme word of middling weight, beside which scores count for less.
_WEAK, _POINT, _CHANGE, _THEME, _ASIDE = -4.0, 0.5, -3.0, 8.0, 0.5
# The user's weights have no scale but their own. Priors lean this much for a standard deviation of them,
# up to so many deviations.
_DEVIATION, _MOST_DEVIATIONS = 2.0, 8


@dataclass(frozen=True)
class Gauge:
    """Reads the model's sum in the objective's own units."""

    value: Callable[[int], float]

    def bound(self, reached: int, bound: int) -> float:
        """The best value that a fill can have whose sum is from `reached` to `bound`."""
        return self.value(bound)

    def merit(self, total: int) -> tuple[float, ...]:
        """As the oracle ranks a fill with this sum. It rises with the sum."""
        return (self.value(total),)


class _NearGauge(Gauge):
    def merit(self, total: int) -> tuple[float, ...]:
        return (-self.value(total),)


@dataclass(frozen=True)
class _ScoreGauge(Gauge):
    penalty: int  # for a weak entry: more than any total, so that the sum holds both figures

    def bound(self, reached: int, bound: int) -> float:
        as_weak = reached // self.penalty == bound // self.penalty
        return self.value(bound if as_weak else self.penalty - 1)

    def merit(self, total: int) -> tuple[float, ...]:
        return total // self.penalty, self.value(total)


def state(compilation: Compilation, objective: Objective) -> Gauge:
    """Gives the model its objective, and priors that lean towards it. The fills stay the same."""
    model = compilation.model
    model.symmetry, model.rewards = None, []
    if objective.by != "score":  # only there is a fill with no weak word sure to be the better one
        model.soft_literals = []
    if objective.near is not None:
        return _near(compilation, objective.near)
    if objective.weights is not None:
        return _weighted(compilation, objective.weights)
    measures = {"score": _score, "min": _lowest, "scrabble": _scrabble, "theme": _theme}
    return measures[objective.by](compilation)


def _score(compilation: Compilation) -> Gauge:
    problem = compilation.problem
    theme_rows = compilation.rows_of(problem.requirements.theme_words)

    def millionths(word: str) -> int:
        return round((problem.words.score(word) or 0) * MILLION)

    @cache
    def scores(words: Words) -> Floats:
        own: Floats = np.rint(words.scores * MILLION)
        for row in theme_rows(words).tolist():  # the compiler gave a score to those that had none
            own[row] = millionths(compilation.words.word(words.rows.shape[1], row))
        return own

    def weak(words: Words) -> NDArray[np.bool_]:
        return _unthemed(words, theme_rows) & (words.scores < WEAK_BELOW)

    of_given = [millionths(given.word) for given in compilation.given]
    every = np.unique(np.concatenate([of_given, *map(scores, compilation.lists)]))
    unit: int = next(10**places for places in range(PLACES, -1, -1) if not (every % 10**places).any())
    if every.max(initial=0) / unit * (len(compilation.slots) + 1) ** 2 > MAX_SUM:
        raise InputError("the scores are too large, or have too many decimal places, to be added up exactly")

    def points(words: Words) -> Ints:
        return np.maximum(scores(words) // unit, 0).astype(np.int64)

    typed, given = _given_terms(compilation, lambda word: millionths(word) // unit)
    penalty = 1 + sum(int(term.weights.max(initial=0)) for term in [*compilation.terms(points), *given])
    compilation.model.objective = (
        compilation.terms(lambda words: points(words) - penalty * weak(words)) + given
    )
    _lean(compilation, lambda words: weak(words).astype(np.int8), _WEAK)
    return _ScoreGauge(lambda total: (total % penalty + typed) * unit / MILLION, penalty)


def _lowest(compilation: Compilation) -> Gauge:
    model, problem = compilation.model, compilation.problem
    theme_rows = compilation.rows_of(problem.requirements.theme_words)
    best = max((words.scores.max(initial=0) for words in problem.words.by_length.values()), default=0)
    of_lists = [words.scores[_unthemed(words, theme_rows)] for words in compilation.lists]
    every = np.unique(np.concatenate([[best], *of_lists]))
    levels = every[(every > 0) | (every == best)].tolist()
    level = model.variable(len(levels), "lowest score")

    @cache
    def by_score(words: Words) -> tuple[Ints, Floats]:
        rows = np.flatnonzero(_unthemed(words, theme_rows))
        order = rows[words.scores[rows].argsort(kind="stable")]
        return order, words.scores[order]

    for index, score in enumerate(levels[:-1]):

        def scoring(words: Words, score: float = score) -> Ints:
            order, scores = by_score(words)
            return order[scores.searchsorted(score, "left") : scores.searchsorted(score, "right")]

        no_higher = Literal(level, np.arange(index + 1))
        compilation.forbid(compilation.slots, compilation.select(scoring), LOWEST, (no_higher,))
    model.objective = [Term(level, np.arange(len(levels)))]
    return Gauge(lambda index: levels[index])


def _scrabble(compilation: Compilation) -> Gauge:
    points = np.array([TILES.get(letter, 0) for letter in compilation.words.alphabet], np.int64)
    cells = compilation.letters.values()
    compilation.model.objective = [Term(variable, points) for cell in cells for variable in cell]
    _lean(compilation, lambda words: points[words.rows].sum(axis=1), _POINT)
    return Gauge(float)


def _theme(compilation: Compilation) -> Gauge:
    rules = compilation.problem.requirements
    if not rules.theme:
        raise InputError("there are no theme words to fit: name a file of them with --theme")
    compilation.model.objective = theme.weight_terms(compilation)
    weights = {each.word: each.weight for each in rules.theme}
    middling = float(np.median([weight for weight in weights.values() if weight] or [1]))
    weigh = theme.weigher(compilation, weights)
    _lean(
        compilation,
        lambda words: np.minimum(weigh(words), 2 * math.ceil(middling)),
        _THEME / middling,
        _ASIDE,
    )
    return Gauge(float)


def _weighted(compilation: Compilation, weights: Weights) -> Gauge:
    millionths = {key: round(weight * MILLION) for key, weight in weights.items()}
    unit = math.gcd(*millionths.values()) or 1
    points = {key: each // unit for key, each in millionths.items()}
    letters = [variable for cell in compilation.letters.values() for variable in cell]
    most_terms = len(letters) + len(compilation.slots) + len(compilation.given)
    if max(map(abs, points.values()), default=0) * most_terms > MAX_SUM:
        raise InputError("the weights are too large, or have too many decimal places, to be added up exactly")

    @cache
    def of_words(words: Words) -> Ints:
        texts = compilation.words.texts(words.rows.shape[1], slice(None))
        return np.array([points.get(word, 0) for word in texts], np.int64)

    of_letters = np.array([points.get(letter, 0) for letter in compilation.words.alphabet], np.int64)
    typed, given = _given_terms(compilation, lambda word: points.get(word, 0))
    terms = [*compilation.terms(of_words), *given, *(Term(variable, of_letters) for variable in letters)]
    compilation.model.objective = [term for term in terms if term.weights.any()]
    _lean_by_deviation(compilation, lambda words: of_words(words) + of_letters[words.rows].sum(axis=1))
    return Gauge(lambda total: (total + typed) * unit / MILLION)


def _lean_by_deviation(compilation: Compilation, measure: Callable[[Words], Ints]) -> None:
    deviation = max(
        (float(measure(words).std()) for words in compilation.lists if len(words.rows)), default=0
    )
    if not deviation:
        return
    limit = math.ceil(_MOST_DEVIATIONS * deviation)

    def above_median(words: Words) -> Ints:
        weights = measure(words)
        median = int(np.median(weights)) if len(weights) else 0
        return np.clip(weights - median, -limit, limit)

    _lean(compilation, above_median, _DEVIATION / deviation, _ASIDE)


def _near(compilation: Compilation, near: Grid) -> Gauge:
    grid, model = compilation.problem.frame.grid, compilation.model
    if (near.height, near.width) != (grid.height, grid.width):
        raise InputError(
            f"the fill to stay near is {near.height}x{near.width}, and the grid {grid.height}x{grid.width}"
        )
    symbols = np.array(list(compilation.words.alphabet), str)
    forced = 0
    changes: dict[int, Ints] = {}
    for position, was in near.cells():
        if not (was.letters or was.block):
            continue
        if grid[position].letters or grid[position].block:
            forced += grid[position].letters != was.letters
        elif position in compilation.letters:
            differs = symbols != (was.letters or NO_LETTER)
            changes[compilation.letters[position][0]] = differs.astype(np.int8)
    model.objective = [Term(variable, -changed.astype(np.int64)) for variable, changed in changes.items()]
    for table in model.tables:
        if table.row in model.priors:
            columns = zip(table.scope, table.rows.T, strict=True)
            changed = sum(changes[variable][column] for variable, column in columns if variable in changes)
            model.priors[table.row] = model.priors[table.row] + np.float32(_CHANGE) * changed
    return _NearGauge(lambda total: forced - total)


def _unthemed(words: Words, theme_rows: Callable[[Words], Ints]) -> NDArray[np.bool_]:
    """Which rows are not theme words."""
    unthemed = np.ones(len(words.rows), bool)
    unthemed[theme_rows(words)] = False
    return unthemed


def _given_terms(compilation: Compilation, weigh: Callable[[str], int]) -> tuple[int, list[Term]]:
    """The weight of the typed entries that are certain, and a term for each that depends on a `[.#]` cell."""
    certain, terms = 0, []
    for given in compilation.given:
        if given.unless:
            (absent,) = given.unless
            weights = np.zeros(compilation.model.sizes[absent.variable], np.int64)
            weights[absent.values] = weigh(given.word)
            terms.append(Term(absent.variable, weights))
        else:
            certain += weigh(given.word)
    return certain, terms


def _lean(
    compilation: Compilation, measure: Callable[[Words], Ints], factor: float, aside: float = 1
) -> None:
    priors, before = compilation.model.priors, dict(compilation.model.priors)
    shared: dict[tuple[int, int], Floats] = {}
    for term in compilation.terms(measure):
        key = id(before[term.variable]), id(term.weights)  # slots of one length share their arrays
        if key not in shared:
            shared[key] = (aside * before[term.variable] + factor * term.weights).astype(np.float32)
        priors[term.variable] = shared[key]
