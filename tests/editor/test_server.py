"""The editor's server, over HTTP."""

import errno
import json
import os
import signal
from pathlib import Path
from threading import Thread
from urllib.parse import unquote

import pytest

from tests.editor.server import WORDS, alive, document_of, eventually
from tests.llm import service  # noqa: F401
from tests.strategies import problem_of
from xwsat.errors import InputError
from xwsat.formats import WRITABLE, read_puzzle
from xwsat.formats.library import library_grids
from xwsat.formats.problem import write_problem
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.wordlist import WordList
from xwsat.settings import Settings
from xwsat.web import jobs
from xwsat.web.context import Context
from xwsat.web.document import Document
from xwsat.web.guard import MAX_BODY
from xwsat.web.notices import caught_warnings
from xwsat.web.server import USUAL_PORT, listen
from xwsat.web.shelf import VERSION, parse_autosave

RELEASE_1 = Path(__file__).with_name("release1")
ENDLESS = Document.of(Puzzle(library_grids()["american-01"])).plain()  # to improve: no proof is in reach


@pytest.fixture
def folder(server):
    return server.folder


def put(server, document, writer="a", **fields):
    work = server.client.get("/api/work").json()
    body = {"document": document, "key": work["key"], "revision": work["revision"], "writer": writer}
    return server.client.put("/api/work", json=body | fields)


def letters(cells):
    return "/".join("".join(c.get("letters", "#" if c.get("block") else ".") for c in row) for row in cells)


def test_it_listens_on_loopback_alone(server):
    listening = server.process.net_connections("tcp")
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


@pytest.mark.parametrize("path", ["/", "/api/work"])
def test_a_foreign_host_or_origin_is_refused(server, path):
    def status(**headers):
        return server.client.get(path, headers=headers).status_code

    own = f"localhost:{server.port}"
    assert status() == status(host=own, origin=f"http://{own}") == 200
    assert status(host=f"example.test:{server.port}") == status(host="127.0.0.1") == 403
    assert status(origin="http://example.test") == status(origin="null") == 403
    assert status(origin=f"http://127.0.0.1:{server.port + 1}") == 403
    assert "default-src 'self'" in server.client.get(path).headers["content-security-policy"]


def test_a_request_is_bounded(server):
    assert server.client.post("/api/theme", json={"text": "a" * MAX_BODY}).status_code == 413
    assert server.client.post("/api/open?name=a.txt", content=iter([b"..."])).status_code == 411


@pytest.mark.parametrize(
    "fields",
    [
        {"cells": []},
        {"cells": [[{}], [{}, {}]]},
        {"cells": [[{}] * 101]},
        {"cells": [[{"letters": "#"}]]},
        {"cells": [[{"block": True, "letters": "A"}]]},
        {"cells": [[{"shade": "url(x)"}]]},
        {"symmetry": "spiral"},
        {"rules": {"theme": [{"word": "A", "weight": -1}]}},
        {"path": "words.txt"},
    ],
)
def test_a_bad_document_is_refused_and_not_stored(server, fields):
    before = server.client.get("/api/work").json()
    reply = put(server, document_of("...") | fields)
    assert reply.status_code == 400
    assert reply.json()["error"]
    assert server.client.get("/api/work").json() == before


def test_a_name_in_a_request_is_never_a_path(server, folder):
    (folder / "other.txt").write_text("DOG\n")
    opened = server.client.post("/api/open", params={"name": str(folder / "other.txt")}, content=b"CAT")
    assert letters(opened.json()["document"]["cells"]) == "CAT"
    assert server.client.post("/api/open?name=problem.toml", content=b"version = 1").status_code == 400
    assert server.client.get("/%2e%2e/server.py").status_code == 404
    assert server.save().status_code == 400


@pytest.mark.parametrize("extension", WRITABLE)
def test_every_format_is_exported_and_those_that_are_read_come_back(server, extension):
    document = document_of("CAT/O#A/WED", title="<b>T</b>", clues={"1A": "Pet & <i>", "9D": "No such slot"})
    exported = server.client.post("/api/export", params={"extension": extension}, json=document)
    assert exported.status_code == 200
    opened = server.client.post("/api/open", params={"name": f"a{extension}"}, content=exported.content)
    if extension in (".svg", ".png", ".pdf", ".html"):
        assert "written but not read" in opened.json()["error"]
    elif extension in (".txt", ".grid", ".csv"):
        assert letters(opened.json()["document"]["cells"]) == "CAT/O#A/WED"
        assert "title, clues" in unquote(exported.headers["x-warnings"])
    else:
        assert opened.json()["document"] == document | {"clues": {"1A": "Pet & <i>"}}


def test_a_pasted_theme_is_read_as_a_theme_file_is(server):
    def read(text):
        return server.client.post("/api/theme", json={"text": text}).json()

    assert read("\ufeffice cream;3\r\n\r\n!Café\r\n")["theme"] == [
        {"word": "ICECREAM", "weight": 3, "required": False},
        {"word": "CAFE", "weight": 1, "required": True},
    ]
    assert read("cat\ndog;x")["error"].startswith("the theme, line 2: 'x' is neither a weight")


def test_candidates_are_listed_and_then_marked(server):
    events = server.job("candidates", document_of(".../.#./..D"), slot="1A")
    [listing] = [each for each in events if "candidates" in each]
    assert [each["word"] for each in listing["candidates"] if not each["dead"]] == ["CAT", "COT", "COW"]
    fills = {each["mark"]: letters(each["cells"]) for each in events if "mark" in each}
    assert (fills["CAT"], fills["COT"]) == ("CAT/O#A/WED", "COT/O#A/WED")
    assert events[-1] == {"done": True}


def test_a_conflict_comes_with_repairs_that_carry_their_rules(server):
    events = server.job("survey", document_of("CA./.#./...", rules={"banned": ["CAT"]}))
    assert [each["entries"] for each in events if "conflict" in each][-1] == ["1A"]
    repairs = {each["repair"]: each for each in events if "repair" in each}
    assert repairs["unban CAT"]["rules"]["banned"] == []
    assert letters(repairs["unban CAT"]["fill"]) == "CAT/O#A/WED"
    assert letters(repairs["clear the A at row 1, column 2"]["cells"]) == "C../.#./..."


def test_a_job_reports_bad_input(server):
    assert server.job("fill", document_of(".#/#."))[-1] == {
        "error": "the empty cell at row 1, column 1 is in no slot"
    }
    assert "no slot 9A" in server.job("candidates", document_of("..."), slot="9A")[-1]["error"]


@pytest.mark.parametrize(("theme", "advice"), [("", ""), ("CAT WADE", "a partner for WADE (4 letters); or ")])
def test_a_design_stops_at_its_time_limit_and_says_what_would_help(monkeypatch, theme, advice):
    monkeypatch.setattr(jobs, "DESIGN_SECONDS", 0)
    document = document_of("...", rules={"theme": [{"word": word} for word in theme.split()]})
    context, events = Context(WordList.of(["COT"]), Settings(jobs=1)), []
    request = jobs.Request(document=document, size=(9, 9))
    with caught_warnings() as notices:
        jobs.ACTIONS["design"](jobs.Call(context, request, lambda **event: events.append(event)))
    assert (events[-1]["status"], events[-1]["cells"], notices) == ("unknown", None, [])
    assert events[-1]["reason"].startswith(f"no grid was found in a minute; what would help: {advice}shorter")


def test_a_solver_host_that_dies_is_replaced(server):
    server.job("fill", document_of("..."))
    for child in server.process.children():
        child.kill()
    assert server.job("fill", document_of("W.."))[-2]["status"] == "filled"


def test_a_window_that_is_behind_cannot_write(server):
    revision = put(server, document_of("CAT")).json()["revision"]
    assert put(server, document_of("COT"), "b", revision=revision - 1).status_code == 409
    assert put(server, document_of("COT"), key="another puzzle").status_code == 409
    assert put(server, document_of("COW"), revision=revision - 1).status_code == 200


def test_hanging_up_and_ctrl_c_leave_no_process(serve):
    server = serve()
    server.job("fill", document_of("..."))
    eventually(lambda: len(server.descendants()) == 1)
    with server.client.stream("POST", "/api/jobs/improve", json={"document": ENDLESS}):
        eventually(lambda: len(server.descendants()) > 2)
    eventually(lambda: len(server.descendants()) == 1)
    with server.client.stream("POST", "/api/jobs/improve", json={"document": ENDLESS}):
        eventually(lambda: len(server.descendants()) > 2)
        workers = server.descendants()
        server.kill(signal.SIGINT)
    assert server.exit_code == 130
    eventually(lambda: not any(map(alive, workers)))


def test_only_save_writes_the_file_and_never_over_another_programs_change(serve, tmp_path):
    (path := tmp_path / "mini.txt").write_text("...\n")
    server = serve("mini.txt", "words.txt")
    put(server, document_of("CAT"))
    assert path.read_text() == "...\n"
    assert server.save().status_code == 200
    assert read_puzzle(path).grid[0, 0].letters == "C"

    path.write_text("DOG\n")
    put(server, document_of("COW"))
    assert server.save().status_code == 409
    assert path.read_text() == "DOG\n"

    server.kill()
    work = serve("mini.txt", "words.txt", "--ban", "Ice cream").client.get("/api/work").json()
    assert letters(work["document"]["cells"]) == "DOG"
    assert work["document"]["rules"]["banned"] == ["ICECREAM"]
    [aside] = (path for path in tmp_path.glob("data/**/*.xwsat") if str(path) in work["warnings"][0])
    assert letters(parse_autosave(aside.read_bytes(), "").document.plain()["cells"]) == "COW"


def test_the_usual_port_is_named_if_it_is_refused(monkeypatch):
    def refuse(_):
        raise OSError(errno.EACCES, "Permission denied")

    monkeypatch.setattr("socket.create_server", refuse)
    with pytest.raises(InputError, match=f"port {USUAL_PORT}: Permission denied"):
        listen(None)


def test_an_autosave_that_cannot_be_used_is_left_alone(run, folder, server, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "data"))
    assert "already open" in run("serve", "3x3", "--port", 0).stderr
    assert "in use" in run("serve", "--port", server.port).stderr

    put(server, document_of("CAT"))
    stored = folder / "data/xwsat/editor" / f"{server.client.get('/api/work').json()['command']}.xwsat"
    assert json.loads(stored.read_text())["version"] == VERSION
    for content, cause in (
        ('{"version": 4}', "needs a newer xwsat"),
        ("{", "damaged"),
        ("9" * 5000, "a damaged autosave"),
    ):
        copy = folder / cause / stored.relative_to(folder / "data")
        copy.parent.mkdir(parents=True)
        copy.write_text(content)
        monkeypatch.setenv("XDG_DATA_HOME", str(folder / cause))
        result = run("serve", "3x3", "--port", 0)
        assert (result.exit_code, copy.read_text()) == (2, content)
        assert cause in result.stderr.removeprefix(f"error: {copy}")


def test_missing_clues_come_from_the_service_and_its_refusal_is_shown(serve, service):  # noqa: F811
    server = serve("3x3", "words.txt", *service.options, "--llm-batch=2")
    document = document_of("CAT/O#A/WED", clues={"1A": "Pet"})
    service.script = [None, (401, "{}")]
    events = server.job("clues", document)
    assert any("401" in event.get("warning", "") for event in events)
    written = {"3A": "Puzzling thing 224 (3)", "1D": "Puzzling thing 233 (3)"}
    assert events[-2]["clues"].items() >= ({"1A": "Pet"} | written).items()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1. ice cream\n2) apple pie;2\n(3) !tart\n4 - flan", "ICECREAM APPLEPIE TART FLAN"),
        ("1 cat\n2 dog", "CAT DOG"),
        ("1\tcat\n2\tdog", "CAT DOG"),
        ("- cat\n• dog", "CAT DOG"),
        ("1. cat, 2. dog", "CAT DOG"),
        ('cat, "ready, set, go", dog,\nemu', "CAT READYSETGO DOG EMU"),
        ("cat\nready, set, go\ndog", "CAT READYSETGO DOG"),
        ("cat,3", "CAT"),
        ("word,weight,clue\ncat,2,Pet\ndog,1,Another", "CAT DOG"),
        ("word,clue,note\ncat,Pet,easy\ndog,Another,hard", "CAT DOG"),
    ],
)
def test_a_pasted_theme_may_be_numbered_or_parted_by_commas(server, text, words):
    theme = server.client.post("/api/theme", json={"text": text}).json()["theme"]
    assert [each["word"] for each in theme] == words.split()


def test_a_repair_rewrites_only_its_own_line_of_the_theme(server):
    theme = [{"word": "ICE", "weight": 1}, {"word": "ZZ", "weight": 1, "required": True}]
    document = document_of("...", rules={"theme": theme}, theme_text="ice\n!zz")
    assert "ice\nZZ" in [each.get("theme_text") for each in server.job("survey", document)]


@pytest.mark.parametrize("name", ["../a.puz", "sub/a.puz", ".a.puz", "a.py", "a\0.puz", "words.txt", ""])
def test_save_takes_only_a_puzzles_name_in_the_starting_folder(server, folder, name):
    work, before = server.client.get("/api/work").json(), sorted(folder.iterdir())
    body = {"key": work["key"], "revision": work["revision"], "name": name}
    assert server.client.post("/api/save?overwrite=true", json=body).status_code == 400
    assert (sorted(folder.iterdir()), (folder / "words.txt").read_text()) == (before, WORDS)


def test_a_write_that_was_overtaken_changes_nothing_and_a_window_that_is_behind_cannot_save(server):
    revision = put(server, document_of("COW"), "c", serial=2).json()["revision"]
    assert put(server, document_of("CO."), "c", serial=1).json() == {"revision": revision}
    work = server.client.get("/api/work").json()
    assert letters(work["document"]["cells"]) == "COW"
    body = {"key": work["key"], "revision": revision - 1, "name": "late.puz"}
    assert server.client.post("/api/save", json=body).status_code == 409


def test_release_1s_work_on_a_file_is_resumed_whole_and_saved_to_it(serve, tmp_path):
    """Its WED is in pencil, and in the first built-in list, but not in this one."""
    (path := tmp_path / "mini.txt").write_text("...\n")
    (tmp_path / "words.txt").write_text("cat\ncow\ntad\n")
    on_file, on_size = (json.loads(each.read_text()) for each in sorted(RELEASE_1.iterdir()))
    (shelf := tmp_path / "data/xwsat/editor").mkdir(parents=True)
    (shelf / "a.xwsat").write_text(json.dumps(on_file | {"source": str(path)}))
    (shelf / "b.xwsat").write_text(json.dumps(on_size))
    server = serve("mini.txt", "words.txt")
    client = server.client
    for stored in (on_file, on_size):
        stored["document"]["rules"]["classes"] = []
    assert client.get("/api/work").json()["document"].items() >= on_file["document"].items()
    assert server.save().status_code == 200
    assert path.read_text().split() == ["COW"]

    work = client.get("/api/work?key=b").json()
    assert "now in ink" in work["warnings"][0]
    assert client.post("/api/export?extension=.txt", json=work["document"]).text.split() == [
        "CAT",
        "O#A",
        "WED",
    ]


def test_the_language_and_the_users_own_list_are_used(serve, tmp_path):
    (tmp_path / "words.txt").write_text("Bär\n")
    first = serve("1x4", "words.txt", "--language", "de")
    assert first.client.get("/api/work").json()["folding"]["ä"] == "AE"
    assert first.client.put("/api/mine", json={"word": "Öle", "score": 70}).json()["words"] == 2
    first.kill()
    folded = serve("1x4", "words.txt", "--language", "de").client.get("/api/fold?text=öle").json()
    assert folded == {"word": "OELE", "spelling": "Öle", "score": 70}


@pytest.mark.parametrize("arguments", [("3x3", "words.txt"), ("problem.toml",)])
def test_the_theme_and_the_bans_may_come_through_pipes(serve, tmp_path, arguments):
    write_problem(problem_of("...", "CAT DOG"), tmp_path / "problem.toml")
    for name, text in {"theme": "cat\n", "bans": "dog\n"}.items():
        os.mkfifo(tmp_path / name)
        Thread(target=(tmp_path / name).write_text, args=[text], daemon=True).start()
    work = serve(*arguments, "--theme", "theme", "--ban-file", "bans").client.get("/api/work").json()
    rules = work["document"]["rules"]
    assert ([each["word"] for each in rules["theme"]], rules["banned"]) == (["CAT"], ["DOG"])
