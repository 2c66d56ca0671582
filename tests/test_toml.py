import tomllib

import pytest

from xwsat import InputError
from xwsat.files import MAX_TOML_DEPTH, read_toml

NESTS = {
    "key": lambda n: ".".join("a" * n) + " = 1.5",
    "spaced key": lambda n: " .\t".join("a" * n) + " = 1",
    "quoted key": lambda n: ".".join((['"a=\\"#"', "'[,\\'", '""'] * n)[:n]) + " = 1",
    "header": lambda n: f"[{'.'.join('a' * n)}]",
    "header of an array": lambda n: f"[[{'.'.join('a' * n)}]]",
    "key in an inline table": lambda n: f"x = [{{y = 1.5, {'.'.join('a' * n)} = 1}}]",
    "arrays": lambda n: "x = " + "[']', " * n + "]" * n,
    "inline tables": lambda n: "x = " + "{a = " * n + "1" + "}" * n,
}
NOISE = ".[{" * 50
SHALLOW = [
    f'b = "{NOISE}\\"{NOISE}\\\\"',
    f"b = '{NOISE}\"\\'",
    f'b = """{NOISE}\n""{NOISE}\\"""{NOISE}\\\n{NOISE}""""" # "',
    f"b = '''{NOISE}\n''{NOISE}\\''''",
    f'"{NOISE}" = ""',
    f'# it\'s {NOISE} """ \\',
    f"b = [{'[1.5], ' * 50}07:32:00.5]\r",
]


@pytest.mark.parametrize("nest", NESTS)
@pytest.mark.parametrize("before", SHALLOW, ids=range(len(SHALLOW)))
def test_only_true_nesting_counts_towards_the_limit(tmp_path, before, nest):
    path = tmp_path / "file.toml"
    path.write_text(text := f"{before}\n{NESTS[nest](MAX_TOML_DEPTH)}\n")
    assert read_toml(path, 1 << 20) == tomllib.loads(text)
    for depth in (MAX_TOML_DEPTH + 1, 20_000):
        path.write_text(f"{before}\n{NESTS[nest](depth)}\n")
        with pytest.raises(InputError, match=f"file.toml:{len(before.splitlines()) + 1}: nested too deeply"):
            read_toml(path, 1 << 20)


@pytest.mark.parametrize(
    ("text", "cause"),
    [('a = """' + NOISE, "not TOML"), ("a = 1\nb", "line 2"), ("a = " + "9" * 5000, "too large")],
    ids=range(3),
)
def test_other_faults_are_named(tmp_path, text, cause):
    (tmp_path / "file.toml").write_text(text + "\n")
    with pytest.raises(InputError, match=cause):
        read_toml(tmp_path / "file.toml", 1 << 20)
