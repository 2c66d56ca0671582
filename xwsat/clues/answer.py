"""Solve a puzzle from its clues: they weigh the words, and the optimiser finds the fill most believed in."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from xwsat.clues import evidence
from xwsat.clues.beliefs import ClueBeliefs, propagate
from xwsat.clues.enumeration import without_enumeration
from xwsat.clues.interviews import Guessing
from xwsat.clues.service import Service, ask
from xwsat.clues.similarity import Query, similarities
from xwsat.compiler import compile_problem
from xwsat.compiler.compilation import Compilation
from xwsat.errors import InputError, WarningKind, warn
from xwsat.model.constraints import Floats, Literal, Origin, Term
from xwsat.oracle.verifier import verify
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.language import Folding
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.wordlist import DEFAULT_SCORE
from xwsat.search.job import Job, Outcome
from xwsat.search.run import final_outcome
from xwsat.settings import Settings
from xwsat.tasks.result import Result, arguments, status_of, timed, verified
from xwsat.watch import Watch

UNSURE_BELOW = 0.5
PATIENCE = 10.0
STEPS = 4  # of the objective, to each e-fold of weight: finer steps slow the solver and decide nothing


@dataclass(frozen=True)
class Answer:
    result: Result
    confidence: dict[str, float] = field(default_factory=dict)  # by slot id, from 0 to 1
    guess: Fill | None = None  # likely letters that are no fill, so `result` has none, and is "unknown"

    @property
    def unlisted(self) -> list[str]:
        """The ids of the guess's entries that are in no list, and were not typed in."""
        entries = self.guess.entries if self.guess else ()
        return [each.slot.id for each in entries if each.score is None and each.slot.id in self.confidence]

    @property
    def unsure(self) -> list[str]:
        """The ids of the doubtful entries, the most doubtful first."""
        ranked = sorted(self.confidence, key=self.confidence.__getitem__)
        return [slot_id for slot_id in ranked if self.confidence[slot_id] < UNSURE_BELOW]


class Accuracy(NamedTuple):
    right_letters: int
    letters: int
    right_words: int
    words: int


def unsolved(grid: Grid) -> Grid:
    """The grid as a solver gets it. Not even the width of a rebus is left."""
    return grid.with_letters({at: "" for at, cell in grid.cells() if cell.letters})


def accuracy(attempt: Grid, solution: Grid) -> Accuracy:
    """How much of the attempt is right, among the cells and entries that the solution has."""
    right = {at: attempt[at].letters == cell.letters for at, cell in solution.cells() if cell.letters}
    words = [all(right[at] for at in slot.cells) for slot in solution.slots if solution.typed(slot)]
    return Accuracy(sum(right.values()), len(right), sum(words), len(words))


def answer(
    problem: Problem,
    clues: Mapping[str, str],
    settings: Settings | None = None,
    watch: Watch | None = None,
    *,
    service: Service | None = None,
    embeddings: str | None = None,
    threshold: float | None = None,
    patience: float = PATIENCE,
    unlisted: bool = False,
) -> Answer:
    """The fill that best suits the clues, which are by slot id. Letters in the grid are taken as known.

    `embeddings` is a model's folder, for the hub's model. A word whose cosine with its clue is below
    `threshold` is not used there. The search ends `patience` seconds after its last improvement.

    With `unlisted` there is no search: each cell takes its likeliest letter, whether or not words come of it.
    """
    settings, watch = arguments(settings, watch)
    grid = problem.grid
    if grid.has_optional_cells or grid.overhang:
        raise InputError("clues belong to fixed slots, and this grid's slots are not fixed")
    queries = {
        slot.id: Query(text, grid.room(slot.cells))
        for slot in grid.slots
        if (text := without_enumeration(clues.get(slot.id, ""))) and not grid.typed(slot)
    }
    if not queries:
        raise InputError("the puzzle has no clues to answer; `xwsat fill` fills a grid without them")
    stats: dict[str, float] = {}
    with timed(stats, "guess"):
        guesses = _guesses(queries, problem, service, watch) if service else {}
        problem = _with_guesses(problem, queries, guesses)
    with timed(stats, "compile"):
        compilation = compile_problem(problem)
    with timed(stats, "embed"):
        similar = similarities(queries, compilation.words, embeddings, settings.cores, watch)
    if similar is None:
        return Answer(Result(status="unknown", stats=stats))

    compilation.model = compilation.model.without_preferences()  # the setter chose the words
    model, words = compilation.model, compilation.words
    model.symmetry = None  # a mirrored fill has other clues
    weights: dict[str, Floats] = {}
    for slot in compilation.slots:
        name, row, length = slot.slot.id, slot.table.row, len(slot.table.scope)
        weights[name] = evidence.score_weights(words, length)
        if name in queries:
            guessed = evidence.fitted(guesses.get(name, []), length)
            weights[name] = evidence.clue_weights(words, length, clues[name], similar[name], guessed)
            if threshold is not None:
                related = np.maximum(*similar[name]) >= threshold
                related[evidence.rows_of(words, length, guessed)] = True
                model.require(Literal(row, np.flatnonzero(related)), Origin("threshold", name))

    with timed(stats, "believe"):
        beliefs = propagate(compilation, weights, watch)
    if beliefs is None:
        return Answer(Result(status="unknown", stats=stats))
    if unlisted:
        return _likeliest(compilation, beliefs, stats)
    for slot in compilation.slots:
        worth = beliefs.worth(slot)
        model.priors[slot.table.row] = worth.astype(np.float32)
        model.objective.append(Term(slot.table.row, np.rint(worth * STEPS).astype(np.int64)))
    with timed(stats, "search"):
        best = _heaviest(compilation, settings, watch, patience)
    result = replace(_result(compilation, best), stats=stats)
    if (solution := best.solution) is None:
        pruned = "" if threshold is None else " that pass --threshold"
        reason = f"no fill can be made of the listed words{pruned}" if best.exhausted else None
        return Answer(replace(result, reason=reason))
    return Answer(result, {slot.slot.id: beliefs.confidence(slot, solution) for slot in compilation.slots})


def _result(compilation: Compilation, best: Outcome) -> Result:
    if best.solution is None:
        return Result(status=status_of(False, best.exhausted), decided_by=best.decided_by)
    fill = verified(compilation.problem, compilation.decode(best.solution))
    return Result(status="filled", fills=(fill,), optimal=best.exhausted, decided_by=best.decided_by)


def _likeliest(compilation: Compilation, beliefs: ClueBeliefs, stats: dict[str, float]) -> Answer:
    """Each cell's likeliest letter. That is a fill only if the verifier passes it."""
    problem = compilation.problem
    solution = np.full(len(compilation.model.sizes), -1, np.int64)
    for variable, domain in enumerate(compilation.model.domains()):
        if len(domain):
            shares = beliefs.letters.get(variable)
            solution[variable] = domain[0] if shares is None else domain[shares[domain].argmax()]
    attempt = Fill.of(compilation.decode(solution), problem.words)
    sure = {slot.slot.id: beliefs.confidence(slot, solution) for slot in compilation.slots}
    if not verify(problem, attempt.grid):
        return Answer(Result(status="filled", fills=(attempt,), optimal=False, stats=stats), sure)
    score = max(problem.requirements.min_score or 0, DEFAULT_SCORE)
    made_up = {entry.word: score for entry in attempt.entries if entry.score is None}
    for fault in verify(replace(problem, words=problem.words.with_words(made_up)), attempt.grid):
        warn(f"in this guess, {fault}", WarningKind.FLAW)
    return Answer(Result(status="unknown", stats=stats), sure, attempt)


def _guesses(
    queries: Mapping[str, Query], problem: Problem, service: Service, watch: Watch
) -> dict[str, list[str]]:
    questions = {name: Guessing.question(*query) for name, query in queries.items()}
    replies = ask(service, Guessing(Folding(problem.words.alphabet)), list(questions.values()), watch)
    if replies.error:
        raise replies.error
    if replies.finished and (silent := [name for name in questions if questions[name] not in replies.found]):
        warn(f"the service made no guess for {', '.join(silent)}", WarningKind.DEGRADED)
    return {name: replies.found.get(question, "").split() for name, question in questions.items()}


def _with_guesses(
    problem: Problem, queries: Mapping[str, Query], guesses: Mapping[str, list[str]]
) -> Problem:
    """A published puzzle has entries that no list has, so a guess of the right length counts as a word."""
    new = {
        guess: evidence.UNLISTED_GUESS_SCORE
        for name, guessed in guesses.items()
        for guess in guessed
        if len(guess) == queries[name].length and guess not in problem.words
    }
    return replace(problem, words=problem.words.with_words(new)) if new else problem


def _heaviest(compilation: Compilation, settings: Settings, watch: Watch, patience: float) -> Outcome:
    patient = watch.while_improving(patience, lambda better: watch.found(_result(compilation, better)))
    return final_outcome(Job(compilation.model, settings, optimising=True), patient, patient.found)
