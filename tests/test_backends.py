import pytest
from hypothesis import given

from tests.strategies import brute_force, problems, rows_of
from xwsat import Settings, count, fill


@pytest.mark.parametrize("backend", ["sat", "cpsat"])
@given(problems())
def test_every_backend_finds_the_same_set_of_fills(backend, problem):
    expected = brute_force(problem)
    settings = Settings(backend=backend, jobs=1)
    result = fill(problem, settings, n=len(expected) + 1)
    assert sorted(rows_of(each.grid) for each in result.fills) == sorted(expected)
    assert result.status == ("filled" if expected else "unfillable")
    assert count(problem, settings).count == len(expected)
