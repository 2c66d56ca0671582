"""The instances that a suite's [[instances]] tables name, read from their files."""

import glob
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from xwsat.bench.instance import Instance
from xwsat.bench.suite import MEASURES, Group, Suite, check_names
from xwsat.encode.recipe import check_choice
from xwsat.errors import InputError
from xwsat.files.protection import STDIN
from xwsat.formats import is_problem_file, read_puzzle
from xwsat.formats.rule_text import read_small
from xwsat.formats.theme import parse_theme
from xwsat.puzzle.language import PLAIN, Folding
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList
from xwsat.puzzle.written import read_size
from xwsat.words import read_words
from xwsat.words.problem_file import read_problem
from xwsat.words.sources import NAMES


def instances_of(suite: Suite) -> list[Instance]:
    reader = _InstanceReader(suite)
    instances = [
        reader.instance(group, source)
        for group in suite.groups
        for pattern in group.grids
        for source in _sources(pattern, suite.data)
    ]
    check_names([each.name for each in instances], "instances", "list it once, or in another family")
    return instances


class _InstanceReader:
    """Instances with the same words share one list, which is read, and later written out, once."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._lists: dict[tuple[object, ...], WordList] = {}
        self._names_read: set[str] = set()
        self._theme_texts: dict[Path, str] = {}

    def instance(self, group: Group, source: str) -> Instance:
        named_lists = tuple(map(self._located, group.words))
        answer = group.answer
        if is_problem_file(source):
            stored = read_problem(source)
            grid = stored.grid
            # The version is also the edition of the built-in list.
            key = (stored.version, stored.word_lists, stored.inline_words, stored.folding, named_lists)
            words = self._list(key, named_lists, lambda: stored.words(named_lists))
            rules = self._rules(group, stored.requirements, stored.folding)
            if not group.changes_the_problem:
                answer = answer or stored.answer
        else:
            grid = read_puzzle(source).grid
            named_lists = named_lists or tuple(group.default_words)
            words = self._list(named_lists, named_lists, lambda: read_words(named_lists))
            rules = self._rules(group, Requirements(), PLAIN)
        best_by = group.best_by or (answer and answer.best_by) or ("theme" if rules.theme else "score")
        try:
            if self._suite.task == "best":
                _check_measure(best_by, rules)
            problem = Problem(grid, words, rules)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        family = group.family or _family_of(source)
        return Instance(f"{family}/{Path(source).stem}", family, problem, answer, best_by)

    def _located(self, name: str) -> str:
        """A file comes before the name of a list that xwsat keeps."""
        path = self._suite.data / name
        return name if name in NAMES and not path.is_file() else str(path)

    def _list(
        self, key: tuple[object, ...], names: tuple[str, ...], read: Callable[[], WordList]
    ) -> WordList:
        if key not in self._lists:
            self._refuse_spent_pipes(names)
            self._lists[key] = read()
            self._names_read.update(names)
        return self._lists[key]

    def _refuse_spent_pipes(self, names: tuple[str, ...]) -> None:
        """Read again, a pipe would pass for an empty list."""
        for name in names:
            if name in self._names_read and (name == STDIN or Path(name).is_fifo()):
                raise InputError(
                    f"{name}: a pipe can be read only once, and these instances each merge it with "
                    "other words; save the list as a file"
                )

    def _rules(self, group: Group, rules: Requirements, folding: Folding) -> Requirements:
        if group.min_score is not None:
            rules = replace(rules, min_score=group.min_score)
        if group.theme:
            path = self._suite.data / group.theme
            if path not in self._theme_texts:  # it may be a pipe
                self._theme_texts[path] = read_small(path, "utf-8")
            theme = parse_theme(self._theme_texts[path], path, folding)
            rules = replace(rules, theme=(*rules.theme, *theme))
        return rules


def _check_measure(best_by: str, rules: Requirements) -> None:
    check_choice("best_by", best_by, MEASURES)
    if best_by == "theme" and not rules.theme:
        raise InputError("there are no theme words to fit: name a file of them as the theme")


def _family_of(source: str) -> str:
    return "open" if read_size(source) else Path(source).absolute().parent.name


def _sources(pattern: str, data: Path) -> list[str]:
    if read_size(pattern):
        return [pattern]
    if (data / pattern).is_file():
        return [str(data / pattern)]
    inside = f"{glob.escape(pattern)}/[!.]*" if (data / pattern).is_dir() else pattern
    paths = [data / each for each in sorted(glob.glob(inside, root_dir=data, recursive=True))]  # noqa: PTH207
    if not (found := [str(path) for path in paths if path.is_file()]):
        raise InputError(f"{data / pattern}: no file matches")
    return found
