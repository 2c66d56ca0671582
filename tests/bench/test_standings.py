from matplotlib.colors import to_rgb

from xwsat.bench import plots
from xwsat.bench.record import Record
from xwsat.bench.refutation import disagreements
from xwsat.bench.standings import Standing, standings
from xwsat.bench.tables import ReportTable, tables
from xwsat.bench.text import csv_text, plain_text, tex_text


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


def shown(records):
    return "\n".join(map(plain_text, tables(records)))


def test_the_tables_give_counts_and_explain_themselves():
    text = shown(
        [
            record("quick", "a", "filled", 1, count=1234, task="count", decided_by="cubes"),
            record("slow", "a", "unknown", task="count"),
            record("slow", "b", "unfillable", 9, count=0, task="count"),
        ]
    )
    rows = [line.split() for line in text.splitlines()]
    assert ["a", "1,234", "-", "cubes", "1.00"] in rows and ["b", "0", "9.00", "not", "run"] in rows
    assert [row[0] for row in rows[2:4]] == ["slow", "quick"] and rows[3][-2:] == ["cubes", "1"]
    for note in ("lower is better", '"-" under median s: half or more', "quick has no run on 1 of the 2"):
        assert note in text


def best(entrant, value, instance="a", **more):
    return record(entrant, instance, "filled", task="best", best_by="score", objective=value, **more)


def test_fewer_weak_entries_come_before_a_higher_total():
    records = [
        best("high", 900, weak=2),
        best("clean", 800, weak=0),
        best("proof", 800, weak=0, optimal=True),
    ]
    ranked = [(x.entrant, x.best, x.decided, x.weak) for x in standings(records)]
    assert ranked == [("proof", 1, 1, 0), ("clean", 1, 0, 0), ("high", 0, 0, 2)]
    assert disagreements(records) == [] and "900 (2 weak)" in shown(records)


def test_a_fill_refutes_a_false_optimum_or_bound():
    assert disagreements([best("x", 5, optimal=True), best("y", 6)]) == [
        "a: x calls 5 optimal, and y has a fill of 6"
    ]
    assert disagreements([best("x", 4, bound=5), best("y", 6)]) == [
        "a: x gives a bound of 5, and y has a fill of 6"
    ]
    assert disagreements([best("x", 4, bound=6, known_objective=6), best("y", 6, known_objective=6)]) == []
    assert disagreements([best("x", 5, optimal=True, known_objective=6)])
    assert disagreements([best("x", 7, known_objective=6)])
    assert disagreements([best("x", 7), record("y", "a", "unfillable", task="best", best_by="score")])


def test_colours_stand_for_entrants_alone():
    records = [record(who, family, "filled", 1, family=family) for who in "xy" for family in "ab"]
    entrants = {to_rgb(line.get_color()) for line in plots.cactus(records).axes[0].lines[:2]}
    families = plots.scatter(records).axes[0].lines[:2]
    assert len(entrants) == len({line.get_marker() for line in families}) == 2
    assert entrants.isdisjoint(to_rgb(line.get_color()) for line in families)


def test_a_name_stays_text_in_tex():
    text = tex_text(tables([record(r"[a]_\input{b}&50%~", "a", "filled")]))
    assert r"{[}a{]}\_\textbackslash{}input\{b\}\&50\%\textasciitilde{} & 1/1 &" in text
    assert r"\xwsatletter{Ж}{0416},{},-{}- & 1/1" in tex_text(tables([record("Ж,,--", "a", "filled")]))


def test_a_large_table_is_cut_into_floats_that_hold_every_cell():
    header = ["instance", *(f"entrant-{column}-{'x' * 20}" for column in range(5))]
    rows = [[f"grid{row}", *(f"c{row}.{column}" for column in range(5))] for row in range(50)]
    floats = tex_text([ReportTable("seconds", header, rows)]).split(r"\begin{table}")[1:]
    cells = [
        [line.strip(" \\").split(" & ") for line in each.splitlines() if " & " in line] for each in floats
    ]
    assert [(len(each), len(each[0])) for each in cells] == [(41, 3), (11, 3)] * 2 + [(41, 2), (11, 2)]
    assert {
        (row[0], name, cell)
        for head, *body in cells
        for row in body
        for name, cell in zip(head, row, strict=True)
    } == {(row[0], name, cell) for row in rows for name, cell in zip(header, row, strict=True)}


def test_the_name_of_a_programs_statistic_stays_text_in_csv():
    written = csv_text([record("x", "a", "filled", stats={"\x1b\ud800": 1})]).encode()
    assert written.splitlines()[0].endswith(b",stats.??")
