"""The arguments and options that say which words a fill may have, whatever its grid."""

import math
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING

from click import Argument, IntRange

from xwsat.cli.bundle import bundle
from xwsat.cli.headings import Heading
from xwsat.errors import InputError, WarningKind, warn
from xwsat.puzzle.language import PLAIN, Folding
from xwsat.puzzle.requirements import Requirements, ThemeWord
from xwsat.puzzle.word_class import WHAT_IS_A_CLASS, WordClass, built_in_class, is_pattern
from xwsat.puzzle.wordlist import WordList
from xwsat.puzzle.written import word_of
from xwsat.words import read_words

if TYPE_CHECKING:
    from xwsat.words.problem_file import ProblemFile

_FOR_A_SLOT = re.compile(r"\s*\d+[\s-]*(a|d|across|down)\s*[=:]", re.IGNORECASE)  # as in 1A=COW
_MOST_DIGITS = 9  # of a number of entries


@dataclass(frozen=True)
class Lexicon:
    """The word lists and word rules that a command names, read when first used."""

    paths: tuple[str, ...] = ()
    charset: str = "utf-8"
    keep_letters: str = ""
    language: str | None = None  # with None, a problem file's holds, or else English
    clean: bool = False
    min_score: float | None = None
    ban: tuple[str, ...] = ()
    allow_repeats: bool = False
    no_dupes: bool = False
    allow_dupes: bool = False
    ban_files: tuple[str, ...] = ()
    past_puzzles: tuple[str, ...] = ()
    max_below: tuple[str, ...] = ()
    max_shared: int | None = None
    apart_files: tuple[str, ...] = ()
    at_most: tuple[str, ...] = ()
    no_cross: tuple[str, ...] = ()
    pangram: bool = False
    pangram_letters: str | None = None
    stored: "ProblemFile | None" = None  # whose words and rules these add to, or override
    # What was read, by path. A lexicon shares these with its copies, since a pipe can be read only once.
    _themes: dict[str, tuple[ThemeWord, ...]] = field(default_factory=dict, compare=False, repr=False)
    _word_sets: dict[str, frozenset[str]] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def folding(self) -> Folding:
        if self.stored:
            return self.stored.folding
        return PLAIN.amended(self.keep_letters, self.language)

    def fold(self, written: str) -> str:
        return word_of(written, self.folding)

    @cached_property
    def words(self) -> WordList:
        if self.stored:
            listed = self.stored.words(self.paths, self.charset)
        else:
            listed = read_words(self.paths, charset=self.charset, folding=self.folding)
        return self.screened(listed)

    def screened(self, words: WordList) -> WordList:
        """The words, less those that --clean forbids."""
        if not self.clean:
            return words
        from xwsat.words.screen import cleaned

        return cleaned(words)

    def read_theme(self, path: str) -> tuple[ThemeWord, ...]:
        from xwsat.formats.theme import read_theme

        if path not in self._themes:
            self._themes[path] = read_theme(path, charset=self.charset, folding=self.folding)
        return self._themes[path]

    @cached_property
    def requirements(self) -> Requirements:
        return self.requirements_sparing(())

    def requirements_sparing(self, chosen: Iterable[str]) -> Requirements:
        """The rules, in which --exclude bans none of the `chosen` words, nor a problem file's theme."""
        rules = self._stated
        if not self.past_puzzles:
            return rules
        return replace(rules, banned=rules.banned | self._past_answers.difference(chosen, rules.theme_words))

    @cached_property
    def _past_answers(self) -> frozenset[str]:
        from xwsat.formats.past_puzzles import read_answers

        return read_answers(self.past_puzzles, charset=self.charset, folding=self.folding)

    @cached_property
    def _stated(self) -> Requirements:
        """The rules of a problem file and of every option but --exclude."""
        base = self.stored.requirements if self.stored else Requirements()
        if self.min_score is not None and not math.isfinite(self.min_score):
            raise InputError(f"--min-score takes a number, not {self.min_score}")
        most_below = dict(base.max_below) | dict(map(_score_and_most, self.max_below))
        classes = dict(base.classes)
        return replace(
            base,
            min_score=base.min_score if self.min_score is None else self.min_score,
            banned=base.banned | self._banned(),
            allow_repeats=base.allow_repeats or self.allow_repeats,
            no_dupes=self.no_dupes or (base.no_dupes and not self.allow_dupes),
            allow_dupes=self.allow_dupes or (base.allow_dupes and not self.no_dupes),
            max_below=tuple(most_below.items()),
            max_shared=self.max_shared or base.max_shared,
            apart=(*base.apart, *self._groups_apart()),
            at_most=(*base.at_most, *(self._class_and_most(text, classes) for text in self.at_most)),
            no_cross=(*base.no_cross, *(self._word_class(text, classes) for text in self.no_cross)),
            pangram=self._pangram() or base.pangram,
        )

    def _banned(self) -> set[str]:
        banned = {self._banned_word(written) for written in self.ban}
        for path in self.ban_files:
            banned |= self._words_in(path)
        return banned

    def _words_in(self, path: str) -> frozenset[str]:
        if path not in self._word_sets:
            listed = read_words([path], charset=self.charset, folding=self.folding)
            self._word_sets[path] = frozenset(word for word, _ in listed.items())
        return self._word_sets[path]

    def _banned_word(self, written: str) -> str:
        if _FOR_A_SLOT.match(written):
            raise InputError(
                f"--ban {written!r}: a ban cannot name a slot. It holds for the whole grid, "
                "so give the word alone; --pattern limits one slot"
            )
        word = self.fold(written)
        if "," in written or ";" in written:
            warn(
                f"--ban {written!r} bans the one entry {word}; repeat --ban for each word",
                WarningKind.READ_AS,
            )
        return word

    def _groups_apart(self) -> list[frozenset[str]]:
        groups: list[frozenset[str]] = []
        for path in self.apart_files:
            from xwsat.formats.rule_text import read_groups  # which a plain fill need not load

            groups += read_groups(path, charset=self.charset, folding=self.folding)
        return groups

    def _class_and_most(self, text: str, known: dict[str, WordClass]) -> tuple[WordClass, int]:
        written, _, most = text.rpartition(":")
        if not (written.strip() and _is_number_of_entries(most)):
            raise InputError(f"--at-most takes CLASS:K, such as name:8, not {text!r}")
        return self._word_class(written, known), int(most)

    def _word_class(self, written: str, known: dict[str, WordClass]) -> WordClass:
        """`known` has a problem file's classes, and gains each new one, so that a file is read once."""
        if written in known:
            return known[written]
        name = built_in_class(written) or written
        if name not in known:
            known[name] = self._new_class(name)
        return known[name]

    def _new_class(self, written: str) -> WordClass:
        if built_in_class(written):
            return WordClass(written)
        if os.path.lexists(written):
            return WordClass(Path(written).name, self._words_in(written))
        if is_pattern(written):
            return WordClass(written).folded(self.folding)
        raise InputError(f"{written!r} is no class and no file: {WHAT_IS_A_CLASS}, or a file of words")

    def _pangram(self) -> str:
        """The letters that a fill must use."""
        if self.pangram_letters is not None:
            return self.fold(self.pangram_letters)
        if not self.pangram:
            return ""
        alphabet = self.words.alphabet
        in_another_script = alphabet and set(alphabet).isdisjoint(ascii_uppercase)
        if in_another_script:
            return _only_letters(alphabet)
        return self.fold(ascii_uppercase + _only_letters(self.folding.kept))


def _only_letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def score_of(text: str) -> float | None:
    """None if the text is no finite number."""
    try:
        score = float(text)
    except ValueError:
        return None
    return score if math.isfinite(score) else None


def _is_number_of_entries(text: str) -> bool:
    return text.strip().isdecimal() and len(text) <= _MOST_DIGITS


def _score_and_most(text: str) -> tuple[float, int]:
    written, _, most = text.partition(":")
    score = score_of(written)
    if score is None or not _is_number_of_entries(most):
        raise InputError(f"--max-below takes SCORE:K, such as 50:3, not {text!r}")
    return score, int(most)


_rule = Heading.RULES.option
_reading = Heading.READING.option

WORDS = Argument(["paths"], metavar="[WORDS]...", nargs=-1)
WORD_OPTIONS = (
    _reading("--charset", default="utf-8", metavar="NAME", help="The encoding of text files, if not UTF-8."),
    _reading("--keep-letters", default="", metavar="ÅÄÖ", help="Letters or digits that take a cell as is."),
    _reading("--language", metavar="CODE", help="For folding and dupes: de writes Ä as AE.  [default: en]"),
    _rule("--clean", is_flag=True, help="Use no slur or obscenity, whatever the list."),
    _rule("--min-score", type=float, metavar="N", help="Use no word that scores less."),
    _rule("--max-below", multiple=True, metavar="SCORE:K", help="At most K entries may score less."),
    _rule("--ban", multiple=True, metavar="WORD", help="Do not use this word. Repeatable."),
    _rule("--ban-file", "ban_files", multiple=True, metavar="FILE", help="Use no word of this list."),
    _rule(
        "--exclude",
        "past_puzzles",
        multiple=True,
        metavar="FILE_OR_DIR",
        help="Use no answer of these puzzles.",
    ),
    _rule("--allow-repeats", is_flag=True, help="Let an entry appear twice."),
    _rule("--no-dupes", is_flag=True, help="No two entries are forms of one word, or hold one."),
    _rule("--allow-dupes", is_flag=True, help="Do not even try to avoid such dupes."),
    _rule("--max-shared", type=IntRange(1), metavar="N", help="No two entries share a longer run."),
    _rule("--apart", "apart_files", multiple=True, metavar="FILE", help="Use one word of each line at most."),
    _rule("--at-most", multiple=True, metavar="CLASS:K", help="At most K entries of a class, as in name:8."),
    _rule("--no-cross", multiple=True, metavar="CLASS", help="No two entries of a class cross."),
    _rule("--pangram", is_flag=True, help="Use every letter of the alphabet."),
    _rule("--pangram-letters", metavar="LETTERS", help="Use each of these letters."),
)

lexicon_options = bundle("lexicon", Lexicon, WORDS, *WORD_OPTIONS)
