"""Word-list files."""

from collections.abc import Sequence

from xwsat import files
from xwsat.puzzle.letters import fold
from xwsat.puzzle.wordlist import DEFAULT_SCORE, WordList


def read_words(
    paths: Sequence[files.PathLike] = (), *, charset: str = "utf-8", keep_letters: str = ""
) -> WordList:
    """The lists, merged; with none, the built-in list."""
    scored: dict[str, float] = {}
    for path in paths:
        for line in files.decode(files.read_bytes(path, 1 << 30), path, charset).splitlines():
            written, *fields = line.split(";")
            if word := fold(written, keep_letters):
                scored[word] = float(fields[0]) if fields else scored.get(word, DEFAULT_SCORE)
    return WordList("", {}).with_words(scored)
