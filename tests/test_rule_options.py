"""Rules and kinds of grid from the command line, on cases small enough to reason out."""

import json

import pytest

RING = "...\n.#.\n...\n"
FILES = {
    "theme.txt": "Emu\nY-a-k;2\n",
    "must.txt": "!emu\nyak\n",
    "bans.txt": "cat\nCOW;20\n",
    "apart.txt": "cat, dog\n",
}

# The grid, the words, the flags and every fill.
CASES = [
    ("...[.#]...", "CAT DOG", "", "CAT#DOG DOG#CAT"),
    ("...[.#].", "CAT CATER", "", "CATER"),
    ("[.#]..[.#]", "AT CAT", "", "#AT# CAT# #CAT"),
    ("ZAX[.#]...", "ZAX DOG ZAXLIKE", "", "ZAX#DOG ZAXLIKE"),
    ("..[S#]", "AT ATE ITS", "", "AT# ITS"),
    ("(CAT)..", "CATCH CAT DUTCH", "", "(CAT)CH"),
    ("..|..", "AT NO ATNO", "", "AT|NO NO|AT"),
    ("~../...", "AT AN TO INO", "", "~AT/INO"),
    (".#..", "CAT", "--wrap", "T#CA"),
    ("...", "CAT", "--wrap", "CAT"),
    ("...", "CATS AT", "--overhang 1", "~~~~~/CATS~/~~~~~ ~~~~~/~CATS/~~~~~"),
    ("#..", "CAT SCAT", "--overhang 1", "~~~~~/~#CAT/~~~~~"),
    ("../..", "ATE NOD AN TO", "--overhang 1 --set 1D=AN", "~~~~/~ATE=/~NOD/~~~~"),
    ("Å.", "år ar", "--keep-letters å", "ÅR"),
    ("..", "R2 B9", "--keep-letters 2", "R2"),
    ("...", "CAT;20", "--theme theme.txt --min-score 90", "EMU YAK"),
    ("...#...", "CAT", "--theme must.txt", "EMU#CAT EMU#YAK CAT#EMU YAK#EMU"),
    ("...#...", "CAT", "--theme theme.txt --min-theme 2 --allow-repeats", "EMU#YAK YAK#EMU"),
    ("EMU#...", "CAT", "--theme theme.txt --symmetric-theme", "EMU#YAK"),
    ("...#...", "CAT;20 DOG;30 COW;50", "--max-below 50:1", "CAT#COW COW#CAT DOG#COW COW#DOG"),
    ("....#...", "CART ART CAT", "--max-shared 2", "CART#CAT"),
    ("CAT#...", "DOG COW", "--apart apart.txt", "CAT#COW"),
    ("...", "CAT DOG", "--pangram-letters g", "DOG"),
    ("...", "CAT", "--pangram", ""),
    (
        "." * 26,
        "ABCDEFGHIJKLMNOPQRSTUVWXYZ AACDEFGHIJKLMNOPQRSTUVWXYZ",
        "--pangram",
        "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    ),
    ("...", "кот кок", "--pangram", "КОТ"),
    ("...", "CAT COT CUT COW", "--pattern 1a=?[^u]* --pattern 1-Across=*t", "CAT COT"),
    ("...#...", "CAT;20 DOG;60", "--min-score 50 --slot-min-score 2A=10", "DOG#CAT"),
    ("...", "CAT COW DOG", "--ban-file bans.txt", "DOG"),
    (RING, "CAT COW WED TAD", "--only 1A", "CAT/.#./... COW/.#./..."),
    ("DOG", "CAT", "--clear", "CAT"),
]


@pytest.mark.parametrize("backend", ["auto", "reference"])
@pytest.mark.parametrize(("grid", "words", "flags", "expected"), CASES)
def test_the_fills(run, grid, words, flags, expected, backend):
    files = FILES | {"grid.txt": grid.replace("/", "\n"), "words.txt": words.replace(" ", "\n")}
    how = ("--backend", backend, "--jobs", 1, "-n", 9, "--json")
    result = run("fill", "grid.txt", "words.txt", *flags.split(), *how, files=files)
    found = [each["grid"] for each in json.loads(result.stdout).get("fills", [])]
    assert sorted(map("/".join, found)) == sorted(expected.split())
    for rows in found[:1] if "--clear" not in flags else ():
        checked = run("verify", "-", "words.txt", "--grid", "grid.txt", *flags.split(), stdin="\n".join(rows))
        assert checked.exit_code == 0, checked.output


@pytest.mark.parametrize(
    ("grid", "flags", "message"),
    [
        (".#.", "", "grid.txt: the empty cell at row 1, column 1 is in no slot"),
        ("...", "--only 2A", "the grid has no slot 2A"),
        ("...", "--only ,", "--only takes slots"),
        ("...", "--pattern C?T", "--pattern takes SLOT=PATTERN"),
        ("...", "--pattern 1A=[AB", "a bracket"),
        ("...", "--slot-min-score 1A=high", "--slot-min-score takes SLOT=SCORE"),
        ("...", "--max-below 50", "--max-below takes SCORE:K"),
        ("...", "--min-score nan", "--min-score takes a number"),
        ("...", "--min-theme 1", "name a file with --theme"),
        ("...", "--wrap --overhang 1", "not both"),
        ("..[.#]", "--wrap", "cannot also wrap"),
        ("..[.#]", "--only 1A", "whose numbers may change"),
        ("...", "--apart bans.txt", "bans.txt:1: a group to keep apart needs two"),
    ],
)
def test_bad_rules_are_refused(run, grid, flags, message):
    result = run(
        "fill", "grid.txt", "w.txt", *flags.split(), files=FILES | {"grid.txt": grid, "w.txt": "CAT"}
    )
    assert result.exit_code == 2
    assert message in result.stderr


def test_theme_words_that_fit_no_slot_are_named(run):
    files = {"grid.txt": "E..", "w.txt": "ELK", "theme.txt": "emu\nyak\nzebra\n"}
    result = run("count", "grid.txt", "w.txt", "--theme", "theme.txt", files=files)
    assert (result.stdout, result.stderr) == ("2\n", "warning: theme words that fit no slot: YAK, ZEBRA\n")


def test_verify_takes_its_theme_from_stdin(run):
    files = {"filled.txt": "CAT\nO#A\nWED\n", "words.txt": "COW\nWED\nTAD\n"}
    result = run("verify", *files, "--theme", "-", files=files, stdin="cat\n")
    assert (result.exit_code, result.stdout) == (0, "valid: 4 entries\n")
