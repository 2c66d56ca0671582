"""`words set`, `unset`, `merge`, `diff` and `rate`, and `--clean` and `--language`."""

import codecs
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from xwsat import read_words
from xwsat.words.personal import set_scores, with_mine


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data" / "xwsat" / "mine.dict"


def test_mine_is_used_only_where_it_is_named(run, mine):
    files = {"w.txt": "cat;60\ndog;70\nice cream;40\n"}
    assert "xwsat words set" in run("words", "match", "*", "mine").stderr
    assert with_mine(()) == ()
    for word, score in [("dog", 0), ("Road trip", "62,5"), ("icecream", 80), ("eel", -5)]:
        assert run("words", "set", word, score).exit_code == 0
    assert mine.read_text() == "DOG;0\nRoad trip;62.5\nICECREAM;80\nEEL;0\n"
    assert run("words", "match", "???", "w.txt", files=files).stdout == "DOG;70\nCAT;60\n"
    both = run("words", "match", "*", "w.txt", "mine").stdout
    assert both == "ICECREAM;80;ice cream (3,5)\nROADTRIP;62.5;Road trip (4,4)\nCAT;60\n"
    assert (with_mine(()), with_mine(["w.txt"])) == (("builtin", "mine"), ("w.txt", "mine"))
    result = run("words", "unset", "Dog", "emu", "--json")
    assert (json.loads(result.stdout)["removed"], "not in mine: EMU" in result.stderr) == (["DOG"], True)
    assert run("words", "match", "D??", "w.txt", "mine").stdout == "DOG;70\n"


def test_what_was_typed_into_mine_stays(run, mine):
    mine.parent.mkdir(parents=True)
    mine.write_bytes(b"# Mine\r\nCo-star;40;see; Friday\r\n\r\nR2D2;9\r\neel\r\ncat;1\r\nCat;2")
    for arguments in ("set costar 55", "set eel 7", "unset cat", "set total 900", "set #a;b 3"):
        assert run("words", *arguments.split()).exit_code == 0
    assert mine.read_text() == "# Mine\nCo-star;55;see; Friday\n\nR2D2;9\neel;7\nTOTAL;900\na b;3\n"


def test_a_new_score_leaves_the_comment_on_its_line(run, mine):
    mine.parent.mkdir(parents=True)
    mine.write_text("ant;10\nbee;20\nemu;30\ncat;40 # a pet\neel // a fish\n")
    for arguments in ("set cat 55", "set eel 7"):
        assert run("words", *arguments.split()).exit_code == 0
    assert mine.read_text() == "ant;10\nbee;20\nemu;30\ncat;55 # a pet\neel;7 // a fish\n"
    assert (read_words("mine").score("CAT"), read_words("mine").score("EEL")) == (55, 7)


@pytest.mark.parametrize("arguments", ["R2D2 5", "cat nan", "cat 1,000", "cat 1e10", "... 5", "cat high"])
def test_a_bad_word_or_score_changes_nothing(run, mine, arguments):
    assert run("words", "set", *arguments.split()).exit_code == 2
    assert not mine.exists()


def test_a_list_of_another_form_is_not_edited(run, mine):
    mine.parent.mkdir(parents=True)
    mine.write_text("cat\t60\n")
    assert (run("words", "set", "dog", 5).exit_code, mine.read_text()) == (2, "cat\t60\n")


def test_writers_at_the_same_time_lose_nothing(mine):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda length: set_scores({"A" * length: length}), range(1, 13)))
    assert len(read_words("mine")) == 12


LISTS = {"a.txt": 'dog,40\ncat,60\n"ice; ""cream""",5\n', "b.txt": "Total;105;keep\nCAT;65\nDOG\n"}


def test_a_merged_list_reads_back_the_same(run):
    merged = "cat;65\ndog;40\nice cream;5\nTotal;105;keep\n"
    assert run("words", "merge", "a.txt", "b.txt", files=LISTS).stdout == merged
    assert run("words", "merge", "-", "--min-score", 50, "-o", "c.txt", stdin=merged).exit_code == 0
    assert dict(read_words("c.txt").items()) == {"CAT": 65, "TOTAL": 105}
    assert json.loads(run("words", "merge", "c.txt", "--json").stdout)["entries"][0] == {
        "word": "CAT",
        "score": 65,
    }
    assert run("words", "merge", "a.txt", "b.txt", "-o", "./b.txt").exit_code == 2


def test_diff(run):
    result = run("words", "diff", "a.txt", "b.txt", files=LISTS)
    assert result.stdout == "~ CAT;60 -> 65\n~ DOG;40 -> 50\n- ICECREAM;5\n+ TOTAL;105\n"
    assert result.stderr == "1 added, 1 removed, 2 rescored\n"
    keys = json.loads(run("words", "diff", "a.txt", "b.txt", "--json").stdout)
    assert keys["rescored"][0] == {"word": "CAT", "score": 65, "was": 60}
    assert keys["removed"] == [{"word": "ICECREAM", "score": 5}]
    assert run("words", "diff", "a.txt", "a.txt").stdout == ""


def scores(result):
    return {entry["word"]: entry["score"] for entry in json.loads(result.stdout)["entries"]}


def test_rate_goes_by_familiarity_and_keeps_scores(run):
    # Icelandic has one of wordfreq's smallest tables.
    arguments = ("words", "rate", "-", "--json", "--language", "is")
    text = "HÚS\nxqzzy\nstórt hús\nog;7\nekki;0\n"
    rated = scores(run(*arguments, stdin=text))
    assert rated["HÚS"] > 60 > rated["STÓRTHÚS"] > 50
    assert (rated["XQZZY"], rated["OG"]) == (20, 7)
    rated = scores(run(*arguments, "--all", stdin=text))
    assert (rated["OG"] > 70, rated["EKKI"]) == (True, 0)
    assert "no figures for cy" in run("words", "rate", "-", "--language", "cy", stdin="ci").stderr


def test_rate_turns_counts_into_scores(run):
    text = "the 60000000000\nThe 39999899000\notter 100000\nsnirt 1000\n"
    result = run("words", "rate", "-", "--counts", "--json", stdin=text)
    assert (scores(result), result.stderr) == ({"THE": 75, "OTTER": 50, "SNIRT": 28}, "")
    assert run("words", "rate", "-", "--counts", stdin="cat\n").exit_code == 2


def test_clean_screens_any_list(run):
    barred = codecs.decode("SHPX\nOHYYFUVGNEGVFG\nxvxrf\nJuvgr genfu\nqhzo fcvp\n", "rot13")
    files = {"w.txt": barred + "spice\nScunthorpe\ncocktail\n"}
    assert len(scores(run("words", "match", "*", "w.txt", "--json", files=files))) == 8
    assert set(scores(run("words", "match", "*", "w.txt", "--json", "--clean"))) == {
        "SPICE",
        "SCUNTHORPE",
        "COCKTAIL",
    }
    assert run("fill", "1x4", "w.txt", "--clean", "--jobs", 1).exit_code == 20
    assert read_words("w.txt", clean=True).score(barred[:4]) == 0


def test_the_language_chooses_the_folding(run):
    files = {"w.txt": "Bär\nbar\n"}
    assert (
        run("words", "match", "bä?", "w.txt", "--language", "de", files=files).stdout == "BAER;50;Bär (4)\n"
    )
    assert run("fill", "1x4", "w.txt", "--language", "de-AT", "--jobs", 1).stdout == "BAER\n"
    assert run("fill", "1x4", "w.txt", "--language", "de", "--ban", "Bär", "--jobs", 1).exit_code == 20
    assert "BÄR" in read_words("w.txt", language="sv")
    assert run("words", "info", "w.txt", "--language", "xx").exit_code == 2
