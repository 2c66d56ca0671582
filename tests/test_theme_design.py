import json
from collections import Counter
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

import xwsat
from xwsat import Grid, InputError, Problem, Requirements, Settings, Style, Watch, WordList, parse_grid
from xwsat.design.themed import annealing, climb, drafter, worker
from xwsat.design.themed.drafter import Drafter
from xwsat.design.themed.frame import DraftFrame
from xwsat.design.themed.openings import Openings
from xwsat.design.themed.shortlist import ShortlistFormula
from xwsat.design.themed.specification import Themed
from xwsat.design.themed.vocabulary import LineEntry, Vocabulary
from xwsat.design.themed.walls import Walls
from xwsat.errors import SolverError
from xwsat.oracle.pattern import pattern_faults
from xwsat.oracle.verifier import verify
from xwsat.puzzle.grid import Cell
from xwsat.puzzle.language import PLAIN
from xwsat.puzzle.start import Start
from xwsat.search.kernels import loader
from xwsat.tasks import theme_design

ONE = Settings(jobs=1)
ROMANIAN = Style("romanian")
PLANETS = ["MARS", "VENUS", "EARTH", "PLUTO", "SATURN", "MOON", "SUN", "COMET", "ORBIT", "STAR"]
PATIENCE = 600  # seconds; each search ends by what it finds


@pytest.fixture(scope="module")
def english():
    return xwsat.read_words()


@pytest.fixture(scope="module")
def kernels():
    return loader.awaited()


def grid_of(draft, vocabulary):
    symbols = vocabulary.alphabet + "#"
    return parse_grid("\n".join("".join(symbols[code] for code in row) for row in draft))


def designed(size, words, rules, style, enough):
    """The result, and each one on the way, of a search that stops once it has enough weight."""
    heard = []
    watch = Watch(
        PATIENCE, on_fill=heard.append, cancelled=lambda: bool(heard) and heard[-1].objective >= enough
    )
    return xwsat.design_theme(size, words, rules, ONE, watch, style=style), heard


def entries(result, directions="AD"):
    return {entry.word for entry in result.fill.entries if entry.slot.direction in directions}


def test_the_quick_test_for_walls_misses_none_that_the_oracle_finds(kernels):
    random, walls, verdicts = np.random.default_rng(0), Walls(kernels, 5, 6), Counter()
    for _ in range(400):
        blocks = random.random((5, 6)) < 0.16
        grid = parse_grid("\n".join("".join(".#"[int(each)] for each in row) for row in blocks))
        faults = pattern_faults(grid, replace(ROMANIAN, max_blocks=30))
        if not any("share an edge" in fault for fault in faults):
            verdicts[walls.any_in(blocks), bool(faults)] += 1
    assert not verdicts[False, True]
    # It is stricter only where two lone cells hang by the same neck.
    assert verdicts[True, False] <= 3 < min(verdicts[True, True], verdicts[False, False])


def test_a_lines_messages_are_its_exact_marginals(kernels, monkeypatch):
    monkeypatch.setattr(drafter, "_DAMPING", 0.0)
    words = WordList.of(["AB", "BB", "ABA", "BABA", "AAB"])
    vocabulary = Vocabulary(words, Requirements(theme=["BA", "ABBA"]), longest=5)
    subject = Drafter(
        kernels, vocabulary, DraftFrame(ROMANIAN, 2, 5, vocabulary.alphabet), np.random.default_rng(0)
    )
    subject._restart()
    lines = subject._lines
    lines.field[:] = 1
    heard = lines.messages[1, 0].copy()
    subject._sweep(np.array([0]), listing=False)

    gains = np.where(np.arange(len(vocabulary.strings)) < 2, *lines.gains)
    odds = dict(zip(vocabulary.strings, lines.priors * gains**vocabulary.lengths, strict=True))
    expected = np.zeros((5, 3))
    for symbols in map(bytes, product(range(3), repeat=5)):
        if b"\2\2" not in symbols:
            weight = np.prod([odds.get(run, 0) for run in symbols.split(b"\2") if run])
            expected[range(5), list(symbols)] += weight * heard[range(5), list(symbols)].prod()
    expected /= heard
    assert lines.messages[0, 0] == pytest.approx(expected / expected.sum(axis=1, keepdims=True), abs=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_the_solver_finds_the_best_legal_grid_of_a_shortlist(kernels, seed):
    random = np.random.default_rng(seed)
    strings = ["".join(each) for length in (2, 3) for each in product("AB", repeat=length)]
    listed = [str(each) for each in random.choice(strings, 10, replace=False)]
    words, rules = (
        WordList.of(listed),
        Requirements(theme=listed[:4], apart=[listed[2:5]] if seed % 3 else []),
    )
    vocabulary = Vocabulary(words, rules, longest=3)
    style = Style("romanian", "half-turn" if seed % 4 == 3 else "none", max_blocks=2)
    frame = DraftFrame(style, 3, 3, vocabulary.alphabet)
    start = parse_grid("...\n..A\n..." if seed % 2 else "...\n...\n...")
    frame.pin_start(Start(start))

    def letters_if_legal(draft):
        found = [vocabulary.text(entry.word) for entry in vocabulary.entries(draft)]
        if len(set(found)) < len(found) or not set(found) <= set(listed):
            return None
        if any(len(group.intersection(found)) > 1 for group in rules.apart):
            return None
        if pattern_faults(grid_of(draft, vocabulary), style, start=Start(start)):
            return None
        return sum(len(word) for word in found if word in rules.theme_words)

    drafts = [
        np.array(each, np.uint8).reshape(3, 3) for each in product(range(3), repeat=9) if each.count(2) <= 2
    ]
    best = max((each for each in map(letters_if_legal, drafts) if each is not None), default=None)
    offered = [
        LineEntry(line, start, word)
        for line in range(6)
        for word in vocabulary.known
        for start in range(4 - len(word))
    ]
    formula = ShortlistFormula(vocabulary, frame, Walls(kernels, 3, 3), offered, drafts[0])
    found = [letters_if_legal(draft) for draft in formula.grids(0, conflicts=10**6)]
    assert None not in found
    assert max(found, default=None) == best


def test_a_romanian_grid_scores_the_lengths_of_its_theme_words(english):
    result, heard = designed(7, english, Requirements(theme=[*PLANETS, "!ORBIT"]), "romanian", enough=18)
    assert all("ORBIT" in entries(each) for each in heard)
    assert result.objective == sum(map(len, entries(result) & set(PLANETS))) >= 18
    assert pattern_faults(result.fill.grid, ROMANIAN) == []
    empty = parse_grid("\n".join("".join(".#"[cell.block] for cell in row) for row in result.fill.grid.rows))
    problem = Problem(empty, ROMANIAN.vocabulary(english), Requirements(theme=PLANETS))
    assert verify(problem, result.fill.grid) == []
    weights = [each.objective for each in heard]
    assert weights == sorted(set(weights))
    assert (result.bound, result.optimal) == (sum(map(len, PLANETS)), False)
    assert result.decided_by == "draft"


@pytest.mark.parametrize(
    ("start", "symmetry", "rules"),
    [
        (7, "half-turn", {}),
        (7, "diagonal", {}),
        (parse_grid("ZYX....\n.......\n.....#.\n..K....\n" + ".......\n" * 3), "none", {}),
        (7, "none", {"message": "HELLO"}),
        (7, "none", {"message": "HELLO", "along": "diagonal"}),
        (7, "none", {"message": "HI", "along": "unchecked"}),
        (7, "none", {"theme": [*PLANETS, "!SUN", "!MOON", "!MARS", "!STAR"]}),
    ],
)
def test_drafts_keep_a_symmetry_a_start_a_message_and_required_words(english, start, symmetry, rules):
    rules = Requirements(**{"theme": PLANETS} | rules)
    specification = theme_design.specify(start, english, rules, Style("romanian", symmetry))
    grids = worker.search(specification, [], ONE, 0)
    drafted = next(each for each in grids if each.decided_by == "draft")
    assert theme_design._checked(specification, drafted).objective > 0


def test_a_draft_counts_forms_of_one_romanian_word_as_a_fault_only_under_no_dupes():
    words = WordList.of(["casa", "casele", "masa", "mesele", "lup"], folding=PLAIN.amended("", "ro"))

    def clashes(**rules):
        vocabulary = Vocabulary(words, Requirements(**rules), longest=6)
        return {frozenset(map(vocabulary.text, pair)) for pair in vocabulary.clashing_pairs(vocabulary.known)}

    assert clashes(theme=["CASA"]) == set()
    assert frozenset({"CASA", "CASELE"}) in clashes(theme=["CASA"], no_dupes=True)
    assert frozenset({"CASA", "CASELE"}) not in clashes(theme=["CASA", "CASELE"], no_dupes=True)


def test_a_new_draft_keeps_a_corner_of_an_old_one_and_the_frame():
    vocabulary = Vocabulary(WordList.of(["AB"]), Requirements(), longest=9)
    frame = DraftFrame(ROMANIAN, 9, 9, vocabulary.alphabet)
    frame.pin_start(Start(Grid.open(9, 9).with_cells({(4, 4): Cell(letters="B")})))
    openings = Openings(frame, vocabulary, np.random.default_rng(0))
    corners = set()
    for _ in range(40):
        allowed = openings.corner(np.zeros((9, 9), np.uint8))
        assert allowed[4, 4].tolist() == [False, True, False]
        (kept,) = [at for at in product((0, 8), repeat=2) if allowed[at].tolist() == [True, False, False]]
        corners.add(kept)
    assert len(corners) == 4


@pytest.mark.parametrize(
    ("size", "style", "rules"),
    [
        (9, Style("british"), {}),
        (7, Style("british", "left-right"), {"message": "HI", "along": "unchecked"}),
        (9, Style("british"), {"symmetric_theme": True}),
        (7, Style("british", down=False), {}),
        (6, Style("american"), {}),
        (5, Style("barred"), {}),
        (5, Style("romanian", "half-turn", min_length=3), {}),
    ],
)
def test_moves_bring_more_theme_words_into_every_style(english, monkeypatch, size, style, rules):
    theme = [(word, 2) for word in PLANETS]
    specification = theme_design.specify(size, english, Requirements(theme=theme, **rules), style)
    for module in (climb, annealing):
        monkeypatch.setattr(module, "packed", lambda *_, **__: None)
    monkeypatch.setattr(climb, "_SLIP", 1000)
    grids = worker.search(specification, [], ONE, 0)
    first = next(grids)
    second = next(each for each in grids if each.weight > first.weight)
    result = theme_design._checked(specification, second)
    assert result.objective == 2 * len(entries(result, "A" if style.down is False else "AD") & set(PLANETS))
    assert result.decided_by == "annealing"


def test_theme_words_can_be_kept_across(english):
    result, _ = designed(7, english, Requirements(theme=PLANETS), Style("british", down=False), enough=2)
    assert len(entries(result, "A") & set(PLANETS)) >= 2
    assert not entries(result, "D") & set(PLANETS)


def test_polishing_improves_the_filler_and_keeps_the_theme():
    words = WordList.of({"ORE": 50, "WED": 50, "COW": 50, "ARE": 50, "TED": 50, "WEN": 90, "TEN": 90})
    specification = theme_design.specify(3, words, Requirements(theme=["CAT"]), None)
    rough = specification.themed(np.zeros((3, 3), bool), parse_grid("CAT\nORE\nWED"), None)
    polished = climb.PatternClimb(specification, ONE, np.random.default_rng(0))._polished(rough)
    assert xwsat.grid_rows(polished.grid) == ["CAT", "ORE", "WEN"]
    assert polished.beats(rough)
    assert not rough.beats(polished)


@pytest.mark.parametrize(("weights", "min_theme", "kept"), [((1, 2), 0, 1), ((1, 2), 1, 0), ((3, 2), 0, 0)])
def test_poor_filler_is_passed_over_unless_its_theme_words_are_needed(monkeypatch, weights, min_theme, kept):
    rules = Requirements(theme=["CAT", "DOG", "EEL"], min_theme=min_theme)
    specification = theme_design.specify(3, WordList.of(["ORE"]), rules, None)
    start = Themed(None, None, {}, 0, None, quality=80)
    offers = [start._replace(weight=weights[0], quality=60), start._replace(weight=weights[1], quality=80)]
    annealer = SimpleNamespace(advance=iter(offers).__next__, effort=0)
    monkeypatch.setattr(climb, "Annealer", lambda *_: annealer)
    subject = climb.PatternClimb(specification, ONE, np.random.default_rng(0))
    monkeypatch.setattr(subject, "_polished", lambda themed: themed)
    assert subject._heavier(start, 80, None) is offers[kept]


def test_required_words_and_the_start_stay_and_all_words_placed_is_optimal(english):
    start = parse_grid("PLANETS\n" + ".......\n" * 6)
    rules = Requirements(theme=["!SUN", "JUPITER", "PLANETS", "ANTIDISESTABLISHMENT"])
    result = xwsat.design_theme(start, english, rules, ONE, Watch(PATIENCE), style="british")
    assert entries(result) >= {"SUN", "JUPITER", "PLANETS"}
    assert xwsat.grid_rows(result.fill.grid)[0] == "PLANETS"
    assert (result.objective, result.bound, result.optimal) == (3, 3, True)


def test_no_grid_is_shown_with_fewer_theme_words_than_were_asked_for(english):
    _, heard = designed(9, english, Requirements(theme=PLANETS, min_theme=4), "british", enough=4)
    assert heard[0].objective >= 4


def test_the_first_grid_may_need_theme_words_that_no_list_has():
    words = WordList.of(["ORE", "WED", "COW", "ARE", "TED"])
    assert xwsat.design_theme(3, words, Requirements(theme=["CAT"]), ONE, Watch(PATIENCE)).optimal


def test_a_theme_with_no_word_that_fits_still_gets_a_romanian_grid(english):
    rules = Requirements(theme=["ANDROMEDA"])
    result = xwsat.design_theme(5, english, rules, ONE, Watch(PATIENCE), style="romanian")
    assert (result.status, result.objective, result.bound) == ("filled", 0, 0)


def test_a_theme_word_that_only_a_rebus_makes_room_for_counts():
    words = WordList.of(["ORE", "WED", "STOW", "ARE", "RED"])
    rules = Requirements(theme=["STAR", "ORE", "STARE"])
    specification = theme_design.specify(parse_grid("(ST)..\n...\n..."), words, rules, None)
    themed = specification.themed(np.zeros((3, 3), bool), parse_grid("(ST)AR\nORE\nWED"), None)
    result = theme_design._checked(specification, themed)
    assert (result.objective, result.bound, result.optimal) == (2, 2, True)


def test_a_search_that_finds_no_grid_claims_nothing():
    result = xwsat.design_theme(3, WordList.of(["CAT"]), Requirements(theme=["DOG"]), ONE, Watch(PATIENCE))
    assert (result.status, result.reason) == ("unknown", "no grid of this style was filled from these words")


@pytest.mark.parametrize(
    ("rows", "weight", "fault"),
    [
        ("CAT\nORE\nWED", 2, "values a fill at 1"),
        ("CAT\nORE\nWET", 1, "verifier"),
        ("#AT\nORE\nWED", 0, "pattern"),
    ],
)
def test_the_oracle_judges_what_a_worker_sends(rows, weight, fault):
    words = WordList.of(["CAT", "ORE", "WED", "COW", "ARE", "TED"])
    specification = theme_design.specify(Grid.open(3, 3), words, Requirements(theme=["CAT"]), None)
    with pytest.raises(SolverError, match=fault):
        theme_design._checked(
            specification, Themed(np.zeros((3, 3), bool), parse_grid(rows), {}, weight, None)
        )


def test_the_api_refuses_what_cannot_be_searched(english):
    with pytest.raises(InputError, match="no words"):
        xwsat.design_theme(5, english, Requirements())
    with pytest.raises(InputError, match="only under half-turn"):
        xwsat.design_theme(5, english, Requirements(theme=["SUN"], symmetric_theme=True), style="romanian")


def test_the_command_reports_and_writes_its_grid(run):
    options = ["--design", "--style", "british", "--size", 7, "--jobs", 1, "--timeout", PATIENCE]
    ran = run(
        "theme", "t.txt", *options, "--json", "-o", "t.ipuz", files={"t.txt": "Mars\nVenus\nAndromeda\n"}
    )
    result = json.loads(ran.stdout)
    assert (ran.exit_code, result["theme"], result["unfit"]) == (0, ["MARS", "VENUS"], ["ANDROMEDA"])
    assert (result["optimal"], result["style"]) == (True, "british")
    assert "2 of 3 theme words: optimal" in ran.stderr
    assert pattern_faults(xwsat.read_puzzle("t.ipuz").grid, Style("british")) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--size", "9"], "need --design"),
        (["--style", "romanian"], "needs --design"),
        (["--design", "--rank"], "takes no --grid"),
        (["--design", "--style", "freeform"], "xwsat design --style freeform"),
        (["--design", "--size", "5", "--min-theme", "2"], "only 1 have the length"),
    ],
)
def test_the_command_refuses_options_that_do_not_go_together(run, options, message):
    ran = run("theme", "t.txt", *options, files={"t.txt": "Mars\nJupiter\n"})
    assert ran.exit_code == 2
    assert message in ran.stderr


def test_a_romanian_design_and_its_stats_take_any_two_letters(run):
    files = {"w.txt": "ABCD\nQQQQ\nBADC\n"}
    ran = run(
        "design", "w.txt", "--style", "romanian", "--size", "2x4", "--max-blocks", 0, "--jobs", 1, files=files
    )
    assert ran.exit_code == 0
    ran = run("stats", "g.txt", "w.txt", "--style", "romanian", "--json", files={"g.txt": ran.stdout})
    assert (json.loads(ran.stdout)["symmetry"], json.loads(ran.stdout)["breaches"]) == ("none", [])
