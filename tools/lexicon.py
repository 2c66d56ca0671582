"""SCOWL and WordNet, read from the files of Debian's `scowl` and `wordnet-base`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PARTS = ("noun", "verb", "adj", "adv")
# Points that a spelling loses for not being the usual American one.
DIALECTS = {"english": 0, "american": 0, "variant_1": 8, "british": 14, "variant_2": 16}


@dataclass(frozen=True)
class Listed:
    written: str
    kind: str  # words, upper, proper-names, abbreviations or contractions
    level: int  # 10 for the commonest words, 95 for the rarest
    dialect: str


def read_scowl(folder: Path, max_level: int) -> Iterator[Listed]:
    for path in sorted(folder.iterdir()):
        dialect, _, kind = path.stem.partition("-")
        level = int(path.suffix[1:])
        if dialect in DIALECTS and level <= max_level:
            for written in path.read_text("utf-8").split():
                yield Listed(written, kind, level, dialect)


@dataclass(frozen=True)
class Sense:
    written: str
    part: str
    topic: int  # the lexicographer file: see lexnames(5WN)
    usages: frozenset[str]  # the offsets of its usage domains
    gloss: str


class WordNet:
    """Keys are in lower case, with spaces between words."""

    def __init__(self, folder: Path) -> None:
        self.senses: dict[str, list[Sense]] = defaultdict(list)
        self.tags: Counter[str] = Counter()  # uses in the texts that WordNet's makers tagged
        self.irregular: dict[tuple[str, str], list[str]] = defaultdict(list)  # by base and part of speech
        self._irregular_bases: dict[str, list[tuple[str, str]]] = defaultdict(list)
        glosses = []
        for part in PARTS:
            for line in (folder / f"data.{part}").read_text("utf-8").splitlines():
                if not line.startswith(" "):
                    glosses.append(self._add_synset(line, part))
            for line in (folder / f"{part}.exc").read_text("utf-8").splitlines():
                form, *bases = (field.replace("_", " ") for field in line.split())
                for base in bases:
                    self.irregular[base, part].append(form)
                    self._irregular_bases[form].append((base, part))
        self.senses = dict(self.senses)
        for line in (folder / "cntlist.rev").read_text("utf-8").splitlines():
            key, _, count = line.split()
            self.tags[key.partition("%")[0].replace("_", " ")] += int(count)
        # The glosses and their examples are 1.4 million words of running text. Case is kept.
        self.mentions: Counter[str] = Counter()
        for clause in re.split(r"[^A-Za-z' -]+", "\n".join(glosses)):
            words = clause.replace("-", " ").split()
            for size in (1, 2, 3, 4):
                self.mentions.update(" ".join(words[at : at + size]) for at in range(len(words) - size + 1))

    def _add_synset(self, line: str, part: str) -> str:
        head, _, gloss = line.partition(" | ")
        fields = head.split()
        size = int(fields[3], 16)
        first = 5 + 2 * size
        pointers = [fields[at : at + 4] for at in range(first, first + 4 * int(fields[first - 1]), 4)]
        for number, lemma in enumerate(fields[4 : first - 1 : 2], 1):
            written = re.sub(r"\(\w+\)$", "", lemma).replace("_", " ")
            usages = frozenset(
                target
                for mark, target, _, ends in pointers
                if mark == ";u" and int(ends[:2], 16) in (0, number)
            )
            self.senses[written.lower()].append(Sense(written, part, int(fields[1]), usages, gloss))
        return gloss

    def has(self, lemma: str, part: str) -> bool:
        return any(sense.part == part for sense in self.senses.get(lemma, ()))

    def bases(self, form: str) -> list[tuple[str, str]]:
        """The lemmas that a word is an inflection of, each with its part of speech."""
        guesses = [
            (form.removesuffix(ending) + base, part)
            for part, endings in _ENDINGS.items()
            for ending, base in endings
            if form.endswith(ending)
        ]
        return [each for each in guesses + self._irregular_bases.get(form, []) if self.has(*each)]


_PLURAL = [("s", ""), ("es", ""), ("ies", "y")]
_ENDINGS = {
    "noun": [*_PLURAL, ("men", "man")],
    "verb": [*_PLURAL, ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e")],
    "adj": [("er", ""), ("er", "e"), ("ier", "y"), ("est", ""), ("est", "e"), ("iest", "y")],
}
