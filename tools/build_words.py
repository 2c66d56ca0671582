"""Builds the built-in word list, and the definitions that go with it, into xwsat/data.

    sudo apt-get install scowl wordnet-base
    python tools/build_words.py

The same packages give the same bytes.
"""

import argparse
import gc
import gzip
import shutil
from itertools import chain
from pathlib import Path

import definitions
import written
from lexicon import WordNet, read_scowl
from offensive import Screen
from word_scores import Scorer

from xwsat import files
from xwsat.puzzle.letters import fold

LENGTHS = range(2, 26)
LEAST = 25  # a fill takes whatever fits a tight corner, so what nobody would accept is left out


def scored_words(scowl: Path, wordnet: WordNet, screen: Screen) -> dict[str, tuple[int, str]]:
    """Each folded word's score, and the spelling that earns it."""
    best: dict[str, tuple[int, str]] = {}
    for spelling, score in chain(Scorer(read_scowl(scowl, max_level=80), wordnet).entries(), written.added()):
        word = fold(spelling)
        if score >= LEAST and word and word.isascii() and len(word) in LENGTHS:
            entry = min(round(score), screen.ceiling(spelling)), spelling
            best[word] = max(entry, best.get(word, entry))
    for spelling, score in written.read(written.REVIEWED):
        if (word := fold(spelling)) in best:
            best[word] = min(score, screen.ceiling(best[word][1])), best[word][1]
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the built-in word list and its definitions.")
    parser.add_argument("--share", type=Path, default="/usr/share", help="where the packages are installed")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[1] / "xwsat" / "data")
    options = parser.parse_args()
    gc.disable()  # nothing here is garbage, and searching millions of objects for some is slow
    share, data = options.share, options.data
    wordnet = WordNet(share / "wordnet")
    screen = Screen(wordnet)
    words = scored_words(share / "dict" / "scowl", wordnet, screen)
    text = "".join(f"{spelling};{score}\n" for _, (score, spelling) in sorted(words.items()))
    (data / "notices").mkdir(parents=True, exist_ok=True)
    files.write_bytes(data / "words.txt.gz", gzip.compress(text.encode(), mtime=0))
    files.write_bytes(data / "offensive.txt", screen.shipped().encode())
    for package, notice in (("scowl", "scowl.txt"), ("wordnet-base", "wordnet.txt")):
        shutil.copyfile(share / "doc" / package / "copyright", data / "notices" / notice)
    definitions.build(share / "wordnet", set(words), data)
    print(
        f"{len(words):,} entries, {sum(score >= 50 for score, _ in words.values()):,} of them at 50 or more"
    )


if __name__ == "__main__":
    main()
