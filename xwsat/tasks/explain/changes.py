"""The changes that a constructor could make to break a conflict. None of them is tried here."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from xwsat.compiler.origins import describe as describe_origin
from xwsat.model.constraints import Origin
from xwsat.puzzle.dupes import dupes
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Position, Slot, describe
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.word_class import WordClass
from xwsat.tasks.explain.reasons import Conflict, given_cells, listed


@dataclass(frozen=True)
class Change:
    kind: str
    verb: str
    what: str
    apply: Callable[[Problem], Problem]
    cells: tuple[Position, ...] = ()
    # The same change, cut down to what a fill makes use of.
    fitted: Callable[[Fill], "Change"] | None = None


Ladder = Sequence[Change]  # the same change by degrees, each giving up more than the last


def stray_letters(problem: Problem, letters: Iterable[Position]) -> list[Ladder]:
    """Clearing one of the letters, where it is in a slot and not part of a whole entry."""
    stray = {at for slot in problem.grid.slots for at in slot.cells} - given_cells(problem.grid)
    return [[_clear_letter(problem, at)] for at in letters if at in stray]


def given_entries(problem: Problem, conflict: Conflict) -> list[Ladder]:
    """Opening a whole entry, which must then be a word of the list: one letter of it, or else all.

    Those that give up least come first.
    """
    grid, ladders = problem.grid, list[Ladder]()
    given = [slot for slot in grid.slots if grid.typed(slot)]
    for slot in given:
        if blamed := [at for at in slot.cells if at in conflict.letters]:
            crossed = {at for other in given if other != slot for at in other.cells}
            cells = tuple(at for at in slot.cells if at in blamed or at not in crossed)
            whole = _clear(f"{slot.name}, {grid.typed(slot)}", cells)
            letter = _clear_letter(problem, min(blamed, key=lambda at: loss(problem, [at])))
            ladders.append([letter, whole] if len(cells) > 1 else [whole])
    return sorted(ladders, key=lambda ladder: loss(problem, ladder[-1].cells))


class Loss(NamedTuple):
    """What a change costs in whole entries. The lesser of two is the one to prefer."""

    theme_letters: int
    letters: int


def loss(problem: Problem, cleared: Collection[Position]) -> Loss:
    """An entry is lost whole once any of its letters is cleared."""
    grid, theme = problem.grid, problem.requirements.theme_words
    broken = (slot for slot in grid.slots if any(at in cleared for at in slot.cells))
    words = [word for slot in broken if (word := grid.typed(slot))]
    return Loss(sum(len(word) for word in words if word in theme), sum(map(len, words)))


def _clear_letter(problem: Problem, at: Position) -> Change:
    cell = problem.grid[at]
    return _clear(f"the {cell.letters or f'choice of [{cell.choices}]'} at {describe(at)}", (at,))


def _clear(what: str, cells: tuple[Position, ...]) -> Change:
    def apply(problem: Problem) -> Problem:
        grid = problem.grid
        # A cell that may become a block still may.
        cleared = {at: replace(grid[at], letters="", choices="") for at in cells}
        return replace(problem, grid=grid.with_cells(cleared))

    return Change("clear", "clear", what, apply, cells)


def rules(problem: Problem, conflict: Conflict) -> list[Ladder]:
    return [ladder for origin in conflict.origins if (ladder := list(_loosenings(problem, origin)))]


def _rule(kind: str, verb: str, what: str, **field: Any) -> Change:
    """Sets one field of the requirements; a function edits the value that earlier changes have left."""
    [(name, new)] = field.items()

    def apply(problem: Problem) -> Problem:
        value = new(getattr(problem.requirements, name)) if callable(new) else new
        return replace(problem, requirements=replace(problem.requirements, **{name: value}))

    return Change(kind, verb, what, apply)


def _loosenings(problem: Problem, origin: Origin) -> Iterator[Change]:
    now, subject, grid = problem.requirements, origin.subject, problem.grid
    giving_up = partial(_rule, "rule", "give up", describe_origin(origin, problem))
    match origin.kind:
        case "floor":
            for score in _scores_below(problem, now.min_score):
                yield _rule("floor", "lower", f"the floor to {score:g}", min_score=score)
        case "slot floor":
            for score in _scores_below(problem, now.floor(subject)):
                yield _slot_floor(grid.slot(subject), score)
        case "ban":
            yield _unban({subject})
        case "bans":
            yield replace(_unban(now.banned), fitted=lambda fill: _unban(_used(problem, fill, now.banned)))
        case "no repeats":
            yield replace(_allow_repeats(()), fitted=lambda fill: _allow_repeats(_repeated(fill)))
        case "no dupes":
            allow = _rule("rule", "allow", "a dupe", no_dupes=False)
            yield replace(allow, fitted=lambda fill: replace(allow, what=_dupes_in(problem, fill)))
        case "message":
            yield giving_up(message="")
        case "max below":
            for score, most in now.max_below:
                if subject == f"{score:g}:{most}":
                    for more in range(most + 1, _most_entries(problem) + 1):
                        yield _max_below(score, more)
                    break
        case "at most":
            word_class = now.classes[subject]
            for more in range(dict(now.at_most)[word_class] + 1, _most_entries(problem) + 1):
                yield _at_most(word_class, more)
        case "no cross":
            yield _rule(
                "rule",
                "let",
                f"entries of the class {subject} cross",
                no_cross=lambda classes: [each for each in classes if each.name != subject],
            )
        case "max shared":
            longest = max(problem.words.by_length, default=0)
            longest = max(longest, grid.height, grid.width, *map(len, now.theme_words))
            for run in range((now.max_shared or 0) + 1, longest + 1):
                yield _rule("rule", "let", f"two entries share a run of {run} letters", max_shared=run)
        case "min theme":
            for least in reversed(range(min(now.min_theme, len(now.theme) + 1))):
                yield _rule("rule", "lower", f"the minimum of theme words to {least}", min_theme=least)
        case "pattern":
            yield giving_up(patterns=lambda patterns: [each for each in patterns if each[0] != subject])
        case "apart":
            yield giving_up(apart=lambda groups: [each for each in groups if each != set(subject.split())])
        case "pangram":
            yield giving_up(pangram="")
        case "symmetric theme":
            yield giving_up(symmetric_theme=False)
        case "required":
            optional = {each: replace(each, required=False) for each in now.theme if each.word == subject}
            yield _rule("rule", "stop requiring", subject, theme=lambda ts: [optional.get(t, t) for t in ts])


def _scores_below(problem: Problem, floor: float) -> list[float]:
    scores = np.unique(np.concatenate([[], *(words.scores for words in problem.words.by_length.values())]))
    return [float(score) for score in scores[(scores > 0) & (scores < floor)][::-1]]


def _most_entries(problem: Problem) -> int:
    return len(problem.grid.slots) + 2 * sum(cell.optional for _, cell in problem.grid.cells())


def _slot_floor(slot: Slot, score: float) -> Change:
    what = f"the floor of {slot.name} to {score:g}"
    return _rule("floor", "lower", what, slot_floors=lambda floors: dict(floors) | {slot.id: score})


def _max_below(score: float, most: int) -> Change:
    what = f"{most} {'entry' if most == 1 else 'entries'} under {score:g}"
    return _rule(
        "rule", "allow", what, max_below=lambda old: [(s, max(k, most) if s == score else k) for s, k in old]
    )


def _at_most(word_class: WordClass, most: int) -> Change:
    what = f"{most} {'entry' if most == 1 else 'entries'} of the class {word_class.name}"
    return _rule("rule", "allow", what, at_most=lambda limits: dict(limits) | {word_class: most})


def _unban(words: Collection[str]) -> Change:
    what = listed(sorted(words)) if words else "nothing"
    return _rule("unban", "unban", what, banned=lambda banned: banned.difference(words))


def _used(problem: Problem, fill: Fill, banned: frozenset[str]) -> Collection[str]:
    """The banned words that the fill needs. Where it leaves slots open, any of them may be needed there."""
    if problem.requirements.only:
        return banned
    return banned.intersection(entry.word for entry in fill.entries)


def _allow_repeats(words: Sequence[str]) -> Change:
    what = f"a repeat (of {listed(words)})" if words else "a repeat"
    return _rule("repeat", "allow", what, allow_repeats=True)


def _dupes_in(problem: Problem, fill: Fill) -> str:
    found = dupes(fill.grid, problem.words, problem.requirements, problem.frame.grid)
    pairs = [f"{each.first.word} with {each.second.word}" for each in found]
    return f"a dupe ({listed(pairs)})" if pairs else "a dupe"


def _repeated(fill: Fill) -> list[str]:
    words = [entry.word for entry in fill.entries]
    return sorted({word for word in words if words.count(word) > 1})
