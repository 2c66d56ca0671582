"""What release 1 stored with its built-in list. It wrote the checkpoints, and gave the answers here."""

import hashlib
import shutil
from pathlib import Path

import pytest

from xwsat import files


@pytest.fixture
def stored(run, tmp_path):
    shutil.copytree(Path(__file__).with_name("release-1"), tmp_path, dirs_exist_ok=True)
    return lambda command: run(*command.split(), "--jobs", 1)


def test_the_first_edition_never_changes():
    digest = hashlib.sha256(files.shipped("words-1.txt.gz").read_bytes()).hexdigest()
    assert digest == "1c96d2d8bf483dd632a4532521cd3ff37815418477d3aede043315dfe5c99ca9"


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("count default.toml", "65\n"),
        ("count named.toml", "61\n"),
        ("count default.toml builtin more.txt", "61\n"),
        ("count 3x3 --min-score 66 --checkpoint count.json", "952\n"),
        ("fill 3x3 builtin more.txt --set 1A=CAT --checkpoint fill.json", "CAT\nAGO\nNEE\n"),
    ],
)
def test_the_same_command_gives_the_same_answer(stored, command, answer):
    assert stored(command).stdout == answer


def test_a_checkpoint_that_fits_no_edition_is_refused(stored):
    result = stored("count 3x3 --min-score 50 --checkpoint count.json")
    assert (result.exit_code, "a checkpoint of another" in result.stderr) == (2, True)


def test_a_problem_file_keeps_a_word_that_reads_as_a_total(run):
    problem = 'version = 1\ngrid = "....."\n'
    text = "CAT;60\nDOG;40\nTOTAL;100\n"
    for words in (f'words = """\n{text}"""', 'word_lists = ["w.txt"]'):
        assert (
            run("count", "p.toml", "--jobs", 1, files={"p.toml": problem + words, "w.txt": text}).stdout
            == "1\n"
        )
