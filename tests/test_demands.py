from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rule_strategies import rich_problems
from tests.strategies import problem_of
from xwsat import Settings, verify
from xwsat.compiler import compile_problem
from xwsat.search.demands import shortlists_on_demand


def found(problem, reports):
    compilation = compile_problem(problem)
    model, random = compilation.model, np.random.default_rng(0)
    attempts = islice(shortlists_on_demand(model, model.domains(), Settings().recipe, random), reports)
    return [compilation.decode(solution) for report in attempts for solution in report.solutions]


@pytest.mark.parametrize("rule", ["required", "min_theme", "pangram"])
@settings(max_examples=20)
@given(data=st.data())
def test_what_is_found_is_a_fill(rule, data):
    problem = data.draw(rich_problems(always=[rule]))
    assert all(not verify(problem, filled) for filled in found(problem, 3))


def test_a_rare_letter_is_placed_before_the_first_shortlist():
    words = {"".join(letters): 90 for letters in product("ABCDEFGH", repeat=4)} | {"ZAAA": 1}
    [filled] = found(problem_of("....#....", words, pangram="Z"), 2)
    assert "ZAAA" in map(filled.typed, filled.slots)
