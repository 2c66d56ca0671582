"""Runs one strategy alone, and turns down the sizes at which the real ones step aside."""

import math
from contextlib import contextmanager

import pytest

from xwsat.search import portfolio, tuning
from xwsat.search.kernels import loader
from xwsat.search.strategy import Searcher, Spent, Turn


@contextmanager
def tuned(**numbers):
    """Forked workers inherit these."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in numbers.items():
            patch.setattr(tuning, name, value)
        yield


def as_if_large():
    """Tiny problems take the path of real ones."""
    assert loader.awaited()
    sizes = {"SMALL_CELLS": 0, "LEAF_ROWS_A_TABLE": 0, "LEAF_ROWS_UNSEEN": 2}
    patches = {"PATCH": 2, "MENDING_PATCH": 1, "EASY_PATCH": 3}
    waits = {"TURN": 0.005, "LEAST_DIVE_WAIT": 0.005, "CUBES_WAIT": 0.01, "LATTICE_CUBES_WAIT": 0.01}
    return tuned(**sizes, **patches, **waits)


def events(job, name, steps, effort=math.inf):
    """What the strategy says in its first steps."""
    searcher, said = Searcher(job, 0, portfolio.subsearch), []
    turn = Turn(name, effort, goal=-(10**15), bound=10**15)
    for step in searcher.take(turn, portfolio.STRATEGIES[name].run):
        said += step
        if sum(isinstance(each, Spent) for each in said) >= steps:
            break
    return said
