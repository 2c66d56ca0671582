"""Builds the built-in word list, and the definitions that go with it, into xwsat/data.

    sudo apt-get install scowl wordnet-base
    python tools/build_words.py

The same packages give the same bytes.
"""

import argparse
import gc
import gzip
import shutil
import tomllib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import definitions
from lexicon import WordNet, read_scowl
from offensive import Screen
from word_scores import Scorer

from xwsat import files
from xwsat.puzzle.letters import fold

LENGTHS = range(2, 26)
LEAST = 25  # a fill takes whatever fits a tight corner, so what nobody would accept is left out


def familiar() -> Iterator[tuple[str, float]]:
    for group in tomllib.loads(Path(__file__).with_name("familiar.toml").read_text("utf-8")).values():
        yield from ((written.strip(), group["score"]) for written in group["entries"].split(","))


def scored_words(scowl: Path, wordnet_folder: Path) -> dict[str, tuple[int, str]]:
    """Each folded word's best score, and the spelling that earns it."""
    wordnet = WordNet(wordnet_folder)
    screen = Screen(wordnet)
    best: dict[str, tuple[int, str]] = {}
    for written, score in chain(Scorer(read_scowl(scowl, max_level=80), wordnet).entries(), familiar()):
        word = fold(written)
        if score >= LEAST and word and word.isascii() and len(word) in LENGTHS and not screen.bars(written):
            entry = LEAST if screen.frowns_on(written) else round(score), written
            best[word] = max(entry, best.get(word, entry))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the built-in word list and its definitions.")
    parser.add_argument("--share", type=Path, default="/usr/share", help="where the packages are installed")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[1] / "xwsat" / "data")
    options = parser.parse_args()
    gc.disable()  # nothing here is garbage, and searching millions of objects for some is slow
    share, data = options.share, options.data
    words = scored_words(share / "dict" / "scowl", share / "wordnet")
    text = "".join(f"{written};{score}\n" for _, (score, written) in sorted(words.items()))
    (data / "notices").mkdir(parents=True, exist_ok=True)
    files.write_bytes(data / "words.txt.gz", gzip.compress(text.encode(), mtime=0))
    for package, notice in (("scowl", "scowl.txt"), ("wordnet-base", "wordnet.txt")):
        shutil.copyfile(share / "doc" / package / "copyright", data / "notices" / notice)
    definitions.build(share / "wordnet", set(words), data)
    print(
        f"{len(words):,} entries, {sum(score >= 50 for score, _ in words.values()):,} of them at 50 or more"
    )


if __name__ == "__main__":
    main()
