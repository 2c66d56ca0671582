import pytest
from hypothesis import given

from tests.strategies import brute_force, problems, rows_of
from xwsat import Problem, Requirements, Settings, WordList, count, fill, parse_grid


@pytest.mark.parametrize("backend", ["sat", "cpsat"])
@given(problems())
def test_every_backend_finds_the_same_set_of_fills(backend, problem):
    expected = brute_force(problem)
    settings = Settings(backend=backend, jobs=1)
    result = fill(problem, settings, n=len(expected) + 1)
    assert sorted(rows_of(each.grid) for each in result.fills) == sorted(expected)
    assert result.status == ("filled" if expected else "unfillable")
    assert count(problem, settings).count == len(expected)


def test_cp_sat_takes_a_limit_past_64_bits():
    words = WordList.of({"CAT": 10, "COW": 10, "EMU": 60})
    problem = Problem(parse_grid("...#..."), words, Requirements(max_below=[(50, 10**20)]))
    assert count(problem, Settings(backend="cpsat", split=False, jobs=1)).count == 6
