"""Searches a word list by pattern: C?T, [BC]AT, [^B]AT, UN*ED."""

import re

from xwsat.errors import InputError
from xwsat.puzzle.letters import fold
from xwsat.puzzle.wordlist import WordList


def match(words: WordList, pattern: str, keep_letters: str = "") -> list[tuple[str, float]]:
    """The words that fit, and their scores: best first, then shortest, then in alphabetical order."""
    runs = _runs(pattern, keep_letters)
    least = sum(map(len, runs))
    first, *others = ("".join(run) for run in runs)
    # Taking each inner run at its first place loses no match, and many stars then cost no backtracking.
    inner = "".join(f"(?>.*?{run})" for run in others[:-1])
    fits = re.compile(first + inner + "".join(f".*{run}" for run in others[-1:])).fullmatch
    lengths = [size for size in sorted(words.by_length) if size == least or (others and size > least)]
    found = [item for size in lengths for item in words.items(size) if fits(item[0])]
    return sorted(found, key=lambda item: -item[1])


def _runs(pattern: str, keep_letters: str) -> list[list[str]]:
    """For each stretch between stars, a regular expression for each cell."""
    runs: list[list[str]] = [[]]
    for token in re.findall(r"\[[^\[\]]*\]|[^?._*\[\]]+|.", pattern):
        letters = fold(token, keep_letters)
        if token == "*":
            runs.append([])
        elif token in "?._":
            runs[-1].append(".")
        elif (
            letters is None or token in "[]" or re.search("[#@]", token) or (token[0] == "[" and not letters)
        ):
            raise InputError(f"{token!r} in the pattern is not a letter, ?, * or a choice such as [AEIOU]")
        elif token[0] != "[":
            runs[-1] += map(re.escape, letters)
        elif "-" in token:
            raise InputError(f"{token!r} in the pattern: a choice lists its letters, and takes no range")
        else:
            runs[-1].append(f"[{'^' * (token[1] in '^!')}{re.escape(letters)}]")
    if runs == [[]]:
        raise InputError("the pattern is empty")
    return runs
