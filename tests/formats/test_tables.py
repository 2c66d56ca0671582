"""One table gives the same entries as a word list, a theme, a pasted theme and pasted bans."""

import warnings

import pytest

from xwsat import InputError, InputWarning, read_words
from xwsat.formats.clue_table import parse_clue_table
from xwsat.formats.rule_text import read_groups
from xwsat.formats.theme import parse_theme, parse_theme_clues
from xwsat.formats.word_list.source import Source
from xwsat.puzzle.language import PLAIN
from xwsat.puzzle.letters import fold
from xwsat.web.theme_list import read_bans, read_list
from xwsat.words.merge import parse

pytestmark = pytest.mark.filterwarnings("ignore::xwsat.InputWarning")

BIRDS = ["robin", "blue tit", "wren", "heron"]
WORDS = {"ROBIN", "BLUETIT", "WREN", "HERON"}
CLUES = ["Red-breasted bird", "Small, bright garden visitor", "Tiny singer", "Wader"]


def listed(text):
    return dict(parse([Source("t", text.encode(), "utf-8")], PLAIN).words.items())


READERS = {
    "list": lambda text: set(listed(text)),
    "theme": lambda text: {each.word for each in parse_theme(text, "t")},
    "pasted": lambda text: {each.word for each in read_list(text, PLAIN)},
    "bans": lambda text: set(read_bans(text, PLAIN)),
}


def table(row, above=""):
    lengths = ["5", "4,3", "4", "5"]
    rows = zip(BIRDS, CLUES, lengths, "abcd", ["i", "ii", "iii", "iv"], strict=True)
    return above + "".join(
        row.format(w=word, W=word.upper(), c=clue, n=n, s=10 * n, e=length, a=letter, r=roman) + "\n"
        for n, (word, clue, length, letter, roman) in enumerate(rows, 1)
    )


WITH_CLUES = {
    "xd": table("abc\t199{n}\t{W}\t{c}", "pubid\tyear\tanswer\tclue\n"),
    "xd, cut from its header": table("abc\t199{n}\t{W}\t{c}"),
    "spreadsheet": table('{n},"{w}","{c}"', "My birds,,\n,,\n#,Word,Definition\n"),
    "excel's sep": table("{w};{c}", "sep=;\nword;clue\n"),
    "clue first": table("{c}\t{w}", "Question\tAnswer\n"),
    "clue first, untitled": table("{c}\t{W}"),
    "unknown title": table("{w};{c}", "Bird;Clue\n"),
    "quizlet": table("{w}\t{c}"),
    "anki": table(
        "x{n}Zq\tBasic\tBirds of Europe\t<b>{w}</b>&nbsp;\t<div>{c}</div>\tgarden",
        "#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n#tags column:6\n",
    ),
    "front and back": table("{w}\t{c}", "Front\tBack\n"),
    "markdown": table("| {w} | {c} |", "| Word | Clue |\n|---|:--|\n"),
    "numbered": table("{n}. {w} - {c}"),
    "lengths": table("{W} ({e}): {c}"),
    "slots": table("{n}A  {W:10}  {c}"),
    "empty first column": table(";{w};{c}"),
}
WITH_SCORES = {
    "semicolons": table("{w};{s}"),
    "bars": table("{w}|{s}"),
    "spaces": table("{w} {s}"),
    "comments": table("{w},{s}  # a bird, too"),
    "titles": table("{s},199{n},{w}", "Points,Year,Entry\n"),
    "ranked": table("{n}\t{w}\t{s}"),
    "spaced titles": table("{n} {w} {s}", "rank word score\n"),
    "score first": table("  {s} {w}", "score word\n"),
    "other language": table("{w};{s}", "Vogel;Gewicht\n"),
}
BARE = {
    **{row: table(row) for row in ("{n}) {w}", "{a}) {w}", "({r}) {w}", "{a}. {w}", "{n} {w}", "{n}.\t{w}")},
    **{row: table(row) for row in ("• {w}", "- [ ] {w}", "{W} ({e})", "{n}. {w} ({e})", '"{w}",')},
    "years": table("{w},199{n}", "Word,Year\n"),
    "word second": table("noun,{w}", "Kind,Word\n"),
    "speller": table(
        "{w}", "Made by a speller with these settings:\n  Spelling: US\n\nFree to copy.\n\n---\n"
    ),
    "front matter": table("{w}", "---\ntitle: Birds\n---\n"),
    "a rule between words": "robin\nblue tit\n---\nwren\nheron\n",
}
TABLES = WITH_CLUES | WITH_SCORES | BARE


@pytest.mark.parametrize("kind", TABLES)
def test_every_reader_finds_the_same_words(kind):
    for text in (TABLES[kind], TABLES[kind].replace("\n", "\r\n")):
        assert {name: read(text) for name, read in READERS.items()} == dict.fromkeys(READERS, WORDS)


@pytest.mark.parametrize("kind", TABLES)
def test_only_scores_are_scores_and_weights(kind):
    scores = [listed(TABLES[kind])[fold(bird)] for bird in BIRDS]
    weights = [each.weight for each in parse_theme(TABLES[kind], "t")]
    expected = ([10, 20, 30, 40],) * 2 if kind in WITH_SCORES else ([50] * 4, [1] * 4)
    assert (scores, weights) == expected


@pytest.mark.parametrize("kind", TABLES)
def test_a_clue_table_and_a_theme_have_the_same_clues(kind):
    pairs = parse_theme_clues(TABLES[kind], "t")
    if kind in WITH_CLUES:
        assert [(word.lower(), clue) for word, clue in pairs] == list(zip(BIRDS, CLUES, strict=True))
        assert parse_clue_table(TABLES[kind], "t") == pairs
    else:
        assert pairs == []


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n  {"answer": "cat", "clue": "Mouser"}\n]', "JSON"),
        ('{"cat": 50, "dog": 60}', "JSON"),
        ('{"word": "cat"}\n{"word": "dog"}\n', "JSON"),
        ("words = ['cat',\n 'dog']", "a program's list"),
        ("{\\rtf1\\ansi\ncat\\par\ndog}", "RTF"),
        ("<?xml version='1.0'?>\n<w>cat</w>", "XML"),
        ("cat\tgato\ndog\tperro\n", "put each word on its own line"),
        ("  45 the\n  30 cat\n", "a number stands before each word"),
        ("clue,answer\nPet, often,CAT\n", "more cells than the header"),
    ],
)
def test_every_reader_refuses_what_is_ambiguous_or_no_table(reader, text, cause):
    with pytest.raises(InputError, match=cause):
        READERS[reader](text)


def test_a_line_of_words_is_no_header_row():
    with pytest.raises(InputError, match=r"t:1: 'OBOE;ABET;TUB' .* put each word on its own line"):
        listed("OBOE;ABET;TUB\n")


def test_a_word_in_another_alphabet_is_a_clue(tmp_path):
    text = "дом house\nкот cat\nвода water\nхлеб bread\n"
    (path := tmp_path / "t").write_text(text)
    with pytest.warns(InputWarning, match="taken for a clue"):
        assert set(dict(read_words(path).items())) == {"ДОМ", "КОТ", "ВОДА", "ХЛЕБ"}
    assert READERS["theme"](text) == READERS["pasted"](text) == {"ДОМ", "КОТ", "ВОДА", "ХЛЕБ"}
    assert parse_clue_table(text, "t")[1] == ("кот", "cat")


def test_a_part_of_speech_is_not_taken_for_the_word_in_silence():
    assert set(listed("cat\tNOUN\t50\ndog\tNOUN\t30\nrun\tVERB\t20\n")) == {"CAT", "DOG", "RUN"}
    [[warning]] = parse([Source("t", b"the DT 100\ncat NN 50\n", "utf-8")], PLAIN).warnings
    assert "'the DT' is one entry" in warning


def test_a_stray_quote_swallows_no_row():
    text = 'answer\tclue\nCAT\tMouser\nWED\t"Till death\nCOW\tMilk giver\nTAD\tAbout 2"\nAHA\t"Oh, I see"\n'
    text += 'ROMEO\tHe asks "Is it day?" at dawn\n'
    assert [clue for _, clue in parse_clue_table(text, "t")][:5] == [
        *("Mouser", '"Till death', "Milk giver", 'About 2"', '"Oh, I see"')
    ]
    assert READERS["list"](text) == READERS["theme"](text) == {"CAT", "WED", "COW", "TAD", "AHA", "ROMEO"}


@pytest.mark.parametrize("reader", READERS)
def test_a_phrase_keeps_its_commas_and_what_only_looks_like_a_marker(reader):
    assert READERS[reader]("Veni, vidi, vici,3\nMars,2\nTwix,1\n") == {"VENIVIDIVICI", "MARS", "TWIX"}
    assert READERS[reader]("E. coli\nA. Lincoln\nApollo (13)\n7 wonders\n") == {"ECOLI", "ALINCOLN"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ROBIN (5)", "ROBIN"),
        ("a) robin", "ROBIN"),
        ("robin; wren; heron", "ROBIN WREN HERON"),
        ("robin; wren", "ROBIN WREN"),
        ("robin\twren\theron", "ROBIN WREN HERON"),
        ("robin; great tit; wren;\nheron; emu", "ROBIN GREATTIT WREN HERON EMU"),
        ("ROBIN (5), BLUE TIT (4,3)", "ROBIN BLUETIT"),
        ("a) robin, b) wren", "ROBIN WREN"),
        ("robin; Red-breasted bird", "ROBIN"),
    ],
)
def test_pasted_words_may_run_along_a_line(text, words):
    assert [each.word for each in read_list(text, PLAIN)] == read_bans(text, PLAIN) == words.split()


def test_spaces_part_the_bans_of_a_single_line():
    with pytest.warns(InputWarning, match="Read as 3 entries"):
        assert read_bans("era ere ore", PLAIN) == ["ERA", "ERE", "ORE"]
    assert read_bans('era "ice cream"', PLAIN) == read_bans("era\nice cream", PLAIN) == ["ERA", "ICECREAM"]
    with warnings.catch_warnings(action="error"):
        assert (read_bans('"ice cream"', PLAIN), read_bans(" \n", PLAIN)) == (["ICECREAM"], [])
    with pytest.raises(InputError, match="the bans, line 3: 'horse' is no score"):
        read_bans("cat\ndog\ncow;horse;pig", PLAIN)
    with pytest.raises(InputError, match="cannot be written"):
        read_bans("R2D2", PLAIN)


def test_groups_are_read_below_a_preamble_and_never_from_json(tmp_path):
    (path := tmp_path / "t").write_text('sep=;\r\neat;"ate";\r\n;;\r\nrun, ran; runs\r\n')
    assert read_groups(path) == ({"EAT", "ATE"}, {"RUN", "RAN", "RUNS"})
    path.write_text('[["eat", "ate"], ["run", "ran"]]')
    with pytest.raises(InputError, match="JSON"):
        read_groups(path)
