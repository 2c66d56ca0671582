import json

import pytest

from xwsat.cli.run import OutOfTime
from xwsat.clues.bank import banked
from xwsat.clues.crosstalk import Crosstalk, Overlap
from xwsat.clues.leaks import clue_words
from xwsat.clues.own import read_clues
from xwsat.clues.writer import write_clues
from xwsat.errors import InputError, InputWarning
from xwsat.formats import MAX_PUZZLE_BYTES, read_puzzle, write_puzzle
from xwsat.formats.clue_table import parse_clue_table
from xwsat.formats.grid_text import parse_grid
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.stems import Stems
from xwsat.puzzle.wordlist import WordList
from xwsat.watch import Watch

PAIRS = [("CAT", "Pet, often"), ("AHA", '"Eureka!"'), ("ICE CREAM", '"Rocky Road" is one')]


def stacked(*words, **details):
    width = max(map(len, words))
    return Puzzle(parse_grid(f"\n{'#' * width}\n".join(word.ljust(width, "#") for word in words)), **details)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "".join(f"{a}{mark}{clue}\r\n" for a, clue in PAIRS)
            for mark in ("\t", ";", ",", " | ", ": ", " - ")
        ),
        "".join(f"!{answer};50;{clue}\n\n" for answer, clue in PAIRS),
        "".join(f"  {at}A  {answer:9}  {clue}\n" for at, (answer, clue) in enumerate(PAIRS, 8)),
        "answer,clue\n" + "".join(f"{answer},{clue}\n" for answer, clue in PAIRS) + "DOG,\n",
        'Mine,,\n,,\nClue,Year,Answer\n"Pet,\noften",1,CAT\n"""Eureka!""",2,AHA\n'
        '"""Rocky Road"" is one",3,ICE CREAM',
    ],
)
def test_a_table_reads_the_same_however_it_is_written(text):
    assert parse_clue_table(text, "t") == PAIRS


def test_what_a_table_leaves_in_doubt_is_said():
    with pytest.warns(InputWarning, match="column 2 is read as the answers"):
        assert parse_clue_table("".join(f"{clue}\t{answer}\n" for answer, clue in PAIRS), "t") == PAIRS
    with pytest.warns(InputWarning, match="line 2 'R2D2'"):
        assert parse_clue_table("CAT;Pet\nR2D2;Droid\n", "t") == [("CAT", "Pet")]
    with pytest.raises(InputError, match="t:2: more cells"):
        parse_clue_table("clue,answer\nPet, often,CAT\n", "t")
    with pytest.raises(InputError, match="holds no clues"):
        parse_clue_table("cat\ndog\n", "t")


def test_a_folder_gives_its_tables_and_puzzles_but_no_cross_reference(tmp_path):
    (tmp_path / "old").mkdir()
    clues = {"1A": "*Mouser (3)", "2A": "See 1-Across", "3A": "3D shape"}
    write_puzzle(stacked("CAT", "DOG", "ORB", clues=clues), tmp_path / "old" / "a.ipuz")
    (tmp_path / "b.tsv").write_text("cat\tTabby\n")
    (tmp_path / "c.puz").write_text("broken")
    with pytest.warns(InputWarning, match="skipped .*c.puz"):
        assert read_clues([tmp_path]) == [("cat", "Tabby"), ("CAT", "Mouser (3)"), ("ORB", "3D shape")]


def test_a_folder_that_the_time_limit_leaves_unread_is_not_called_empty(tmp_path):
    (tmp_path / "a.tsv").write_text("cat\tTabby\n")
    assert read_clues([tmp_path], watch=Watch(0)) == []


def test_own_clues_come_first_and_each_origin_is_counted(run, tmp_path):
    words = ("PIECEOFCAKE", "ETNA", "HUMERUS", "OWLSHED", "CAT")
    write_puzzle(stacked(*words, clues={"5A": "Mine"}), tmp_path / "in.ipuz")
    (tmp_path / "theme.txt").write_text("answer;clue\n!piece of cake;Easy task\ncat;Not used\n")
    result = run("clue", "in.ipuz", "--from", "theme.txt", "--json")
    printed = json.loads(result.stdout)
    assert [entry.get("origin") for entry in printed["entries"]] == [
        "own",
        "bank",
        "dictionary",
        None,
        "kept",
    ]
    assert printed["entries"][0]["clue"] == "Easy task (5,2,4)"
    assert (printed["origins"]["bank"], printed["origins"]["service"]) == (1, 0)
    assert (
        "1 kept, 1 of your own, 1 from the bank, 1 from the dictionary\nno clue for: 4A OWLSHED"
        in result.stderr
    )


def test_no_two_entries_share_a_clue():
    puzzle = stacked("ARIAS", "CAT", "DOG", "ABASE", "ABASE", clues={"2A": "opera SOLOS! (3)"})
    with pytest.warns(InputWarning, match="yours is not used for: 3A DOG"):
        clued = write_clues(puzzle, own={"dog": "Opera solos"}, enumerations=False)
    assert list(map(clued.origins.get, ("1A", "3A", "4A", "5A"))) == [
        "dictionary",
        "bank",
        "bank",
        "dictionary",
    ]
    assert len(set(clued.puzzle.clues.values())) == 5


def test_own_clues_may_be_let_repeat():
    clued = write_clues(
        stacked("ANNA", "BETH"), own={"anna": "Bridesmaid", "beth": "Bridesmaid"}, repeat_own=True
    )
    assert clued.puzzle.clues == {"1A": "Bridesmaid (4)", "2A": "Bridesmaid (4)"}


def test_a_grid_in_another_language_gets_only_its_own_clues():
    french = stacked("CHAT", "PAIN", "MAISON", "FROMAGE", "OISEAU", "CHEVAL")
    with pytest.warns(InputWarning, match="--language en"):
        assert write_clues(french, own={"chat": "Matou"}).puzzle.clues == {"1A": "Matou (4)"}
    with pytest.warns(InputWarning, match="this grid is not"):
        assert not write_clues(stacked("CHAT", "PAIN"), language="fr").origins
    assert write_clues(french, language="en").origins["1A"] == "bank"


def test_a_cross_reference_is_taken_only_from_a_table_for_this_puzzle():
    archive = "pubid\tyear\tanswer\tclue\nabc\t1999\tCAT\tSee 2-Across\nabc\t2003\tCAT\t*Mouser\n"
    assert parse_clue_table(archive, "t") == [("CAT", "Mouser")]
    own = parse_clue_table("CAT;See 17-Across\nCAT;Foe of 2-Across\nDOG;With 9-Down, a pet\n", "t")
    with pytest.warns(InputWarning, match="this grid lacks, so yours is not used for: 2A DOG"):
        clued = write_clues(stacked("CAT", "DOG"), own=own)
    assert (clued.puzzle.clues["1A"], clued.origins["2A"]) == ("Foe of 2-Across (3)", "bank")


def test_an_archive_may_be_larger_than_a_puzzle(tmp_path):
    filler = f"abc\t1999\tEEL\t{'Long fish ' * 100}\n"
    rows = filler * (MAX_PUZZLE_BYTES // len(filler) + 1)
    (path := tmp_path / "clues.tsv").write_text(f"pubid\tyear\tanswer\tclue\n{rows}abc\t2003\tCAT\tMouser\n")
    assert read_clues([path], answers={"CAT", "DOG"}) == [("CAT", "Mouser")]


def test_the_clues_read_by_the_time_limit_are_written(run, tmp_path, monkeypatch):
    monkeypatch.setattr("xwsat.cli.run.GRACE_SECONDS", 1e6)
    table = "cat;Mine\n" + "eel;Fish\n" * 5000 + "dog;Too late\n"
    given = {"grid.txt": "CAT\n###\nDOG", "clues.txt": table}
    result = run(
        "clue", "grid.txt", "--from", "clues.txt", "--timeout", 1e-6, "--json", "-o", "out.ipuz", files=given
    )
    assert (result.exit_code, json.loads(result.stdout)["status"]) == (3, "unknown")
    clues = read_puzzle(tmp_path / "out.ipuz").clues
    assert (clues["1A"], "Too late" in clues["2A"]) == ("Mine (3)", False)


def test_a_run_that_is_cut_off_keeps_the_clues_so_far(run, tmp_path, monkeypatch):
    def ring(*_):
        raise OutOfTime

    monkeypatch.setattr("xwsat.clues.writer._with_dictionary", ring)
    result = run("clue", "grid.txt", "-o", "out.ipuz", files={"grid.txt": "ARIAS##\n#######\nHUMERUS"})
    assert (result.exit_code, read_puzzle(tmp_path / "out.ipuz").clues) == (3, {"1A": "Opera solos (5)"})


@pytest.mark.parametrize(
    ("clue", "overlap"),
    [
        ("Historical period", Overlap.ENTRY),
        ("Film buffs", Overlap.ENTRY),
        ("Was eating", Overlap.ENTRY),
        ("Right on time", Overlap.ENTRY),
        ("Like the Beatles", Overlap.ENTRY),
        ("Long time", Overlap.PART),
        ("One of many in a cattle drive, say", Overlap.NONE),
    ],
)
def test_a_clue_may_hold_no_other_entry(clue, overlap):
    entries = ("HISTORY BUFF", "ATE", "ON TIME", "CAT", "ONE", "SAY", "BEATLE", "ERA")
    crosstalk = Crosstalk({each.replace(" ", ""): each for each in entries}, (), Stems(WordList.of([])))
    assert crosstalk.overlap(clue, "ERA") == overlap


def test_an_entry_whose_clues_all_hold_another_is_left_unclued():
    assert write_clues(stacked("ECARD")).origins == {"1A": "bank"}
    words = {word for clue in banked("ECARD").clues for word in clue_words(clue)}
    assert "1A" in write_clues(stacked("ECARD", *sorted(words)), language="en").missing
