from xwsat.bench.record import Record
from xwsat.bench.standings import Standing, disagreements, standings


def record(entrant, instance, status, seconds=10.0, **more):
    fixed = {"key": "", "family": "", "seed": 0, "task": "fill", "clock": "wall", "cells": 9, "words": 9}
    named = {"entrant": entrant, "instance": instance, "digest": instance, "status": status}
    return Record(timeout=10, memory_mb=99, wall_seconds=seconds, **fixed | named | more)


def test_the_figures_count_each_instance_once_and_penalise_the_undecided():
    records = [
        record("plain", "a", "filled", 1, mean_score=60, peak_mb=7),
        record("plain", "b", "refused", 0),
        record("plain", "c", "unknown", peak_mb=9),
        *(record("seeded", "a", "filled", n, seed=n, mean_score=50 + n) for n in (2, 4)),
        *(record("seeded", "b", "unfillable", n, seed=n) for n in (2, 4)),
        record("seeded", "c", "filled", 6, seed=2),
        record("seeded", "c", "error", 1, seed=4),
    ]
    assert standings(records) == [
        Standing("seeded", 3, 2.5, 0.5, 0, 0.5, 4, 3 + 3 + 13, 0, 53),
        Standing("plain", 3, 1, 2, 1, 0, None, 41, 9, 60),
    ]
    assert disagreements(records) == []


def test_two_counts_or_two_seeds_can_disagree():
    counts = [record("x", "a", "filled", count=48), record("y", "a", "filled", count=72)]
    assert disagreements(counts) == ["a: 48 fills, by x; 72 fills, by y"]
    assert disagreements([record("x", "a", "filled"), record("x", "a", "unfillable", seed=1)])
