"""The changes that a constructor could make to break a conflict. None of them is tried here."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from xwsat.compiler.origins import describe as describe_origin
from xwsat.model.constraints import Origin
from xwsat.puzzle.dupes import dupes
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Position, describe
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements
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
    """Opening a whole entry, which must then be a word of the list: one letter of it, or else all."""
    grid, ladders = problem.grid, []
    given = [slot for slot in grid.slots if grid.typed(slot)]
    for slot in given:
        if blamed := [at for at in slot.cells if at in conflict.letters]:
            crossed = {at for other in given if other != slot for at in other.cells}
            cells = tuple(at for at in slot.cells if at in blamed or at not in crossed)
            whole = _clear(f"{slot.name}, {grid.typed(slot)}", cells)
            ladders.append([_clear_letter(problem, blamed[0]), whole] if len(cells) > 1 else [whole])
    return list(ladders)


def _clear_letter(problem: Problem, at: Position) -> Change:
    cell = problem.grid[at]
    return _clear(f"the {cell.letters or f'choice of [{cell.choices}]'} at {describe(at)}", (at,))


def _clear(what: str, cells: tuple[Position, ...]) -> Change:
    def apply(problem: Problem) -> Problem:
        return replace(problem, grid=problem.grid.with_letters(dict.fromkeys(cells, "")))

    return Change("clear", "clear", what, apply, cells)


def rules(problem: Problem, conflict: Conflict) -> list[Ladder]:
    return [ladder for origin in conflict.origins if (ladder := list(_loosenings(problem, origin)))]


def _rule(kind: str, verb: str, what: str, fields: Callable[[Requirements], dict[str, Any]]) -> Change:
    def apply(problem: Problem) -> Problem:
        return replace(problem, requirements=replace(problem.requirements, **fields(problem.requirements)))

    return Change(kind, verb, what, apply)


def _setting(kind: str, verb: str, what: str, **fields: Any) -> Change:
    return _rule(kind, verb, what, lambda _: fields)


def _loosenings(problem: Problem, origin: Origin) -> Iterator[Change]:
    now, subject, grid = problem.requirements, origin.subject, problem.grid

    def giving_up(fields: Callable[[Requirements], dict[str, Any]]) -> Change:
        return _rule("rule", "give up", describe_origin(origin, problem), fields)

    match origin.kind:
        case "floor":
            for score in _scores_below(problem, now.min_score):
                yield _setting("floor", "lower", f"the floor to {score:g}", min_score=score)
        case "slot floor":
            for score in _scores_below(problem, now.floor(subject)):
                yield _slot_floor(subject, grid.slot(subject).name, score)
        case "ban":
            yield _unban({subject})
        case "bans":
            yield replace(_unban(now.banned), fitted=lambda fill: _unban(_used(problem, fill, now.banned)))
        case "no repeats":
            yield replace(_allow_repeats(()), fitted=lambda fill: _allow_repeats(_repeated(fill)))
        case "no dupes":
            allow = _setting("rule", "allow", "a dupe", no_dupes=False)
            yield replace(allow, fitted=lambda fill: replace(allow, what=_dupes_in(problem, fill)))
        case "message":
            yield giving_up(lambda _: {"message": ""})
        case "max below":
            for score, most in now.max_below:
                if subject == f"{score:g}:{most}":
                    for more in range(most + 1, _most_entries(problem) + 1):
                        yield _max_below(score, more)
                    break
        case "max shared":
            longest = max(problem.words.by_length, default=0)
            longest = max(longest, grid.height, grid.width, *map(len, now.theme_words))
            for run in range((now.max_shared or 0) + 1, longest + 1):
                yield _setting("rule", "let", f"two entries share a run of {run} letters", max_shared=run)
        case "min theme":
            for least in reversed(range(min(now.min_theme, len(now.theme) + 1))):
                yield _setting("rule", "lower", f"the minimum of theme words to {least}", min_theme=least)
        case "pattern":
            yield giving_up(lambda r: {"patterns": tuple(each for each in r.patterns if each[0] != subject)})
        case "apart":
            yield giving_up(lambda r: {"apart": tuple(g for g in r.apart if g != set(subject.split()))})
        case "pangram":
            yield giving_up(lambda _: {"pangram": ""})
        case "symmetric theme":
            yield giving_up(lambda _: {"symmetric_theme": False})
        case "required":
            yield _optional(subject)


def _scores_below(problem: Problem, floor: float) -> list[float]:
    scores = np.unique(np.concatenate([[], *(words.scores for words in problem.words.by_length.values())]))
    return [float(score) for score in scores[(scores > 0) & (scores < floor)][::-1]]


def _most_entries(problem: Problem) -> int:
    return len(problem.grid.slots) + 2 * sum(cell.optional for _, cell in problem.grid.cells())


def _slot_floor(slot_id: str, name: str, score: float) -> Change:
    def fields(now: Requirements) -> dict[str, Any]:
        return {"slot_floors": tuple((dict(now.slot_floors) | {slot_id: score}).items())}

    return _rule("floor", "lower", f"the floor of {name} to {score:g}", fields)


def _max_below(score: float, most: int) -> Change:
    def fields(now: Requirements) -> dict[str, Any]:
        return {"max_below": tuple((s, max(k, most) if s == score else k) for s, k in now.max_below)}

    return _rule("rule", "allow", f"{most} {'entry' if most == 1 else 'entries'} under {score:g}", fields)


def _optional(word: str) -> Change:
    def fields(now: Requirements) -> dict[str, Any]:
        return {"theme": tuple(replace(t, required=t.required and t.word != word) for t in now.theme)}

    return _rule("rule", "stop requiring", word, fields)


def _unban(words: Collection[str]) -> Change:
    what = listed(sorted(words)) if words else "nothing"
    return _rule("unban", "unban", what, lambda now: {"banned": now.banned.difference(words)})


def _used(problem: Problem, fill: Fill, banned: frozenset[str]) -> Collection[str]:
    """The banned words that the fill needs. Where it leaves slots open, any of them may be needed there."""
    if problem.requirements.only:
        return banned
    return banned.intersection(entry.word for entry in fill.entries)


def _allow_repeats(words: Sequence[str]) -> Change:
    what = f"a repeat (of {listed(words)})" if words else "a repeat"
    return _setting("repeat", "allow", what, allow_repeats=True)


def _dupes_in(problem: Problem, fill: Fill) -> str:
    found = dupes(fill.grid, problem.words, problem.requirements, problem.frame.grid)
    pairs = [f"{each.first.word} with {each.second.word}" for each in found]
    return f"a dupe ({listed(pairs)})" if pairs else "a dupe"


def _repeated(fill: Fill) -> list[str]:
    words = [entry.word for entry in fill.entries]
    return sorted({word for word in words if words.count(word) > 1})
