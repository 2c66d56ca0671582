"""The rules about classes of words, in the editor: its tasks, its page and its saved work."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.editor.test_tasks import draft_of, redrafter, shown
from xwsat import Grid, Puzzle, Requirements
from xwsat.puzzle.language import PLAIN
from xwsat.puzzle.word_class import WordClass
from xwsat.web.document import ClassRule, Document
from xwsat.web.shelf import parse_autosave

WORDS = "cat;90\ncot;80\ncut;70\ndog;50\n"
SCORES = {"CAT": 90, "COT": 80, "CUT": 70, "DOG": 50}
STORED = sorted(Path(__file__).parent.glob("release*/*.xwsat"))


def words_in(draft):
    return sorted(filter(None, map(draft.grid.typed, draft.grid.slots)))


def test_pencil_counts_towards_a_limit_and_ink_does_not():
    for first, second in (("cat", "dog"), ("Cat", "dog"), ("CAT", "cot")):
        draft = draft_of(f"{first}/###/...", {"CAT": 90, "COT": 80, "DOG": 50}, at_most={"C*": 1})
        assert shown(redrafter(draft).improve([(2, 0), (2, 1), (2, 2)]).draft) == f"{first}/###/{second}"
    draft = draft_of("cat/###/C..", SCORES, at_most={"C*": 1})
    assert shown(redrafter(draft).fill().draft).startswith("dog/###/C")


def test_improve_does_not_count_the_entries_that_it_replaces():
    draft = draft_of("cut/###/dog", SCORES, at_most={"C*": 1})
    assert words_in(redrafter(draft).improve().draft) == ["CAT", "DOG"]


def test_pencil_past_a_limit_is_struck_through_and_refilled():
    draft = draft_of("cut/###/cat", SCORES, at_most={"C*": 1})
    assert draft.stale == {(0, 0), (0, 1), (0, 2)}
    assert shown(redrafter(draft).fill().draft) == "dog/###/cat"


@pytest.mark.parametrize(("rows", "stale"), [("CAT/O##/T##", 0), ("CAT/o##/t##", 2), ("cat/o##/t##", 5)])
def test_pencil_that_crosses_its_own_class_is_struck_through(rows, stale):
    assert len(draft_of(rows, SCORES, no_cross=["C*"]).stale) == stale


def test_a_pattern_is_limited_in_the_page_and_the_limit_is_kept(edit):
    editor = edit("cut/###/cat")
    page = editor.page
    editor.click("Settings", role="tab")
    page.get_by_label("Add a pattern").fill("nothing")
    editor.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("A class is name")
    page.get_by_label("Add a pattern").fill("c*")
    editor.press("Enter")
    page.get_by_label("At most, of C*").fill("1")
    page.get_by_label("No two cross, of partial").check()
    editor.page.locator("#fill").click()
    editor.shows("dog/###/cat")

    page.evaluate("import('./js/autosave.js').then(({ flush }) => flush())")
    editor.reload()
    editor.click("Settings", role="tab")
    expect(page.get_by_label("At most, of C*")).to_have_value("1")
    expect(page.get_by_label("No two cross, of partial")).to_be_checked()


def test_the_options_reach_new_and_resumed_work(serve, tmp_path):
    (tmp_path / "pets.txt").write_text("cat\ndog\n")
    server = serve("3x3", "words.txt", "--at-most", "pets.txt:1", "--no-cross", "name")
    pets = {"name": "pets.txt", "words": ["CAT", "DOG"], "at_most": 1, "no_cross": False}
    names = {"name": "name", "no_cross": True}
    assert server.client.get("/api/work").json()["document"]["rules"]["classes"] == [pets, names]
    server.kill()

    work = serve("3x3", "words.txt", "--at-most", "pets.txt:0").client.get("/api/work").json()
    assert work["document"]["rules"]["classes"] == [pets | {"at_most": 0}, names]
    stored = next(tmp_path.glob("data/**/*.xwsat"))
    rules = parse_autosave(stored.read_bytes(), "").document.rules.requirements
    assert rules.at_most == ((WordClass("pets.txt", frozenset({"CAT", "DOG"})), 0),)


def test_a_class_stays_listed_once_it_has_no_rule():
    pets = ClassRule(name="pets.txt", words=["CAT", "DOG"])
    document = Document.of(Puzzle(Grid.open(3, 3)))
    document.rules.classes = [pets.model_copy(update={"no_cross": True}), ClassRule(name="C*")]
    assert document.with_rules(Requirements(), PLAIN).rules.classes == [pets, ClassRule(name="C*")]


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_work_of_earlier_releases_keeps_its_rules_and_limits_no_class(path):
    stored_rules = json.loads(path.read_text())["document"]["rules"]
    assert parse_autosave(path.read_bytes(), "").document.plain()["rules"] == stored_rules | {"classes": []}
