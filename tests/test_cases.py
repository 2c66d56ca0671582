"""Small inputs with their right answers, through the command line, on every backend."""

import pytest

# For each name: the grid file, the word list, the number of fills, and any flags.
CASES = {
    "the only square repeats its words": ("...\n...\n...\n", "BIT\nICE\nTEN\n", 0),
    "the same square, repeats allowed": ("...\n...\n...\n", "BIT\nICE\nTEN\n", 1, "--allow-repeats"),
    "many squares, every one with a repeat": (
        "...\n...\n...\n",
        "ADC\nBAC\nBBB\nBBC\nBCB\nCBC\nCCC\nDBB\n",
        0,
    ),
    "unchecked cells: four entries, not twelve": ("...\n.#.\n...\n", "CAT\nCOW\nWED\nTAD\n", 2),
    "two-letter entries": ("..\n..\n", "AT\nNO\nAN\nTO\n", 2),
    "two words that differ only in an unchecked cell are two words": ("...\n.##\n.##\n", "CAT\nCOT\n", 2),
    "wider than tall, with a full-width entry": (".....\n.###.\n", "HELLO\nHI\nOK\n", 1),
    "a typed-in entry need not be in the list": ("ZAX\n.##\n.##\n", "ZOO\n", 1),
    "a typed-in entry is not used again": ("CAT\n###\n...\n", "CAT\nDOG\n", 1),
    "a repeat that the user typed is the user's choice": ("CAT\n###\nCAT\n", "DOG\n", 1),
    "a half-typed entry must come from the list": ("ZA.\n", "ZOO\n", 0),
    "no word of that length": ("...\n", "HELLO\n", 0),
    "byte-order mark, CRLF, lower case, blank lines": (
        "\ufeffc..\r\n\r\n",
        "\ufeffcat\r\n\r\nCow \r\ndog\r\n",
        2,
    ),
    "one word in three spellings": ("...\n", "cat\nCat\nCAT;60\n", 1),
    "spaces, hyphens and apostrophes take no cell": ("......\n", "ice age\nco-star\nisn't it\nit's\n", 3),
    "Latin accents fold": ("...E\n", "café\n", 1),
    "another alphabet": ("К..\n", "кот\nкит\nдом\n", 2),
    "a score floor, a decimal score, a third field": (
        "...\n",
        "XQZ;20\nCAT;50.5\nDOG;60;a comment\n",
        2,
        "--min-score",
        "50",
    ),
    "a banned word": ("...\n", "CAT\nDOG\n", 1, "--ban", "cat"),
    "a choice of letters in one cell": ("[BC]..\n", "BAT\nCAT\nHAT\n", 2),
    "a CS50 structure file": (
        "######_\n____##_\n_##____\n_##_##_\n_##_##_\n#___##_\n",
        "year\neach\nbox\nyard\nrelax\nbehind\nethics\neggs\nabsent\n",
        3,
    ),
    "slots that never cross still may not repeat": ("...#...\n", "CAT\nDOG\n", 2),
}


@pytest.mark.parametrize("backend", ["auto", "sat", "cpsat", "reference"])
@pytest.mark.parametrize("name", CASES)
def test_each_case_counts_right(run, name, backend):
    grid, words, fills, *flags = CASES[name]
    files = {"grid.txt": grid, "words.txt": words}
    result = run("count", "grid.txt", "words.txt", "--backend", backend, "--jobs", 1, *flags, files=files)
    assert (result.stdout, result.exit_code) == (f"{fills}\n", 0 if fills else 20)
