"""Confirms that every fill of a crossword would satisfy every clause of a CNF.

    python3 -I audit.py FOLDER      (Python 3.11 or later, and its standard library alone)

If so, a refutation of problem.cnf shows that the grid of problem.toml has no fill from words.txt.

The argument. map.txt gives each variable a statement about a fill; a variable with no line is false:

    1 true
    2 cell r1c2 A E         row 1, column 2 holds A or E (r1c2.1 is the next letter of a rebus there)
    3 slot 1A CAT COT       1-Across is CAT or COT
    4 placed CAT 6A         CAT is in 6-Across, or in a slot that is listed before it
    5 differ r1c1 r2c1      these cells hold different letters

Whatever the map says, each fill then gives each variable a value, so the map needs no trust. It remains to
show that each clause is true for every fill. That is done by cases. Ask a question of the fill: "which word
is in this slot?" or, if no word may repeat, "which slot has this word, if any?". Each fill has exactly one
answer. If every possible answer makes some literal of the clause true, then every fill satisfies it.
Two more forms of clause, about `differ`, are true by inspection.

The exit code is 0 if all is confirmed, 1 if not, and 3 for a problem with a rule that is not covered here.
"""

import gc
import json
import re
import sys
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

KEYS = {"version", "language", "keep_letters", "stems", "grid", "wrap", "word_lists", "words", "rules"}
KEYS |= {"classes"}  # which say nothing but through a rule
RULES = {"min_score", "slot_min_score", "ban", "patterns", "theme", "allow_repeats", "allow_dupes"}
# A cell is a character, a (REBUS) or a [CHOICE]. Then = is a bar below it, and | a bar on its right.
CELL = re.compile(r"(\([^()]+\)|\[[^\[\]]+\]|.)(=?\|?)")
SLOT = re.compile(r"[1-9][0-9]*[AD]")
PATTERN_MARK = re.compile(r"[?*\[!\]&-]")
CLAUSE = re.compile(rb"(?:-?[1-9][0-9]{0,8} )*0\n")
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError)  # what a damaged file raises

Position = tuple[int, int]
Question = tuple[str, str]  # ("slot", its name), ("word", the word), or NOTHING
NOTHING = ("", "")  # has one answer, and settles the statements that are the same in every fill


class Cell(NamedTuple):
    text: str
    bars: str


class Puzzle:
    """The problem in a folder: its slots, and the words that each could take."""

    def __init__(self, folder: Path) -> None:
        self.keys = tomllib.loads((folder / "problem.toml").read_text("utf-8"))
        self.rules: dict[str, Any] = self.keys.get("rules", {})
        self.repeats = self.rules.get("allow_repeats", False)
        self.listed: dict[int, list[tuple[str, float]]] = defaultdict(list)  # words and scores, by length
        for line in (folder / "words.txt").read_text("utf-8").splitlines():
            word, _, score = line.rpartition(";")
            self.listed[len(word)].append((word, float(score)))
        theme = self.rules.get("theme", [])
        self.theme = [{"word": each} if isinstance(each, str) else each for each in theme]
        self.grid = [[Cell(*each) for each in CELL.findall(row)] for row in self.keys["grid"].splitlines()]
        self.typed: dict[str, str] = {}  # by the name of a cell, its letter
        self.choices: dict[str, str] = {}  # by the name of a cell, the letters that it is limited to
        self.names = {
            (r, c): self.read_cell(f"r{r + 1}c{c + 1}", cell.text)
            for r, row in enumerate(self.grid)
            for c, cell in enumerate(row)
        }

    def read_cell(self, name: str, text: str) -> list[str]:
        """A name for each letter that the cell holds: none for a block, and several for a rebus."""
        if text in ("#", "~"):
            return []
        if text == ".":
            return [name]
        if text.startswith("["):
            self.choices[name] = text[1:-1]
            return [name]
        letters = text[1:-1] if text.startswith("(") else text
        names = [f"{name}.{index}" if index else name for index in range(len(letters))]
        self.typed.update(zip(names, letters, strict=True))
        return names

    def uncovered(self) -> list[str]:
        """All that the problem says and this program would not understand."""
        found = sorted(self.keys.keys() - KEYS) + sorted(self.rules.keys() - RULES)
        sources = self.keys.get("word_lists"), self.keys.get("words")
        if sources not in ((["words.txt"], None), (None, "")):  # the second is a list with no words
            found.append("words from outside words.txt")
        if len(set(map(len, self.grid))) != 1:
            found.append("rows of unequal length")
        if any(each.get("required") for each in self.theme):
            found.append("required theme words")
        found += [f"the slot {x!r}" for x in self.rules.get("slot_min_score", {}) if not SLOT.fullmatch(x)]
        if any("#" in choice for choice in self.choices.values()):
            return [*found, "cells that may become blocks"]
        texts = [*self.typed.values(), *self.choices.values(), *(each["word"] for each in self.theme)]
        texts += [word for words in self.listed.values() for word, _ in words]
        texts += [PATTERN_MARK.sub("", pattern) for pattern in self.rules.get("patterns", {}).values()]
        for letter in sorted(set("".join(texts)) - set(self.keys.get("keep_letters", ""))):
            if unicodedata.category(letter)[0] not in "LM" or letter != letter.upper():
                found.append(f"the character {letter!r}")
        return found

    def runs(self, line: list[Position], bar: str) -> list[list[Position]]:
        """The runs of two or more cells in a row or column, between its blocks and bars."""
        runs: list[list[Position]] = [[]]
        for r, c in line:
            if self.names[r, c]:
                runs[-1].append((r, c))
            if not self.names[r, c] or bar in self.grid[r][c].bars:
                runs.append([])
        if self.keys.get("wrap") and len(runs) > 1:
            runs = [*runs[1:-1], runs[-1] + runs[0]]
        return [run for run in runs if len(run) > 1]

    def slots(self) -> dict[str, list[str]]:
        """Each slot's cells. The across slots are listed by number, and then the down slots."""
        rows, columns = range(len(self.grid)), range(len(self.grid[0]))
        across = sorted(run for r in rows for run in self.runs([(r, c) for c in columns], "|"))
        down = sorted(run for c in columns for run in self.runs([(r, c) for r in rows], "="))
        starts = sorted({run[0] for run in across + down})
        return {
            f"{starts.index(run[0]) + 1}{direction}": [name for at in run for name in self.names[at]]
            for direction, runs in (("A", across), ("D", down))
            for run in runs
        }

    def candidates(self, slot: str, cells: list[str]) -> set[str]:
        """The words that the slot could take. An entry that is typed in has only its pattern to match."""
        if self.is_typed(cells):
            words = {"".join(self.typed[cell] for cell in cells)}
        else:
            floor = self.rules.get("slot_min_score", {}).get(slot, self.rules.get("min_score", 0))
            listed = [word for word, score in self.listed[len(cells)] if score >= floor and score > 0]
            listed += [each["word"] for each in self.theme]
            words = {word for word in listed if len(word) == len(cells)} - set(self.rules.get("ban", []))
        for index, cell in enumerate(cells):
            if allowed := self.typed.get(cell) or self.choices.get(cell):
                words = {word for word in words if word[index] in allowed}
        if slot in self.rules.get("patterns", {}):
            for pattern in self.rules["patterns"][slot].split("&"):
                words = {word for word in words if fnmatchcase(word, pattern)}
        return words

    def is_typed(self, cells: list[str]) -> bool:
        return all(cell in self.typed for cell in cells)


class Auditor:
    """Judges clauses. A set of answers to a question is an integer, with a bit for each answer."""

    def __init__(self, puzzle: Puzzle, statements: dict[int, str]) -> None:
        self.puzzle, self.statements = puzzle, statements
        slots = puzzle.slots()
        words = {slot: puzzle.candidates(slot, cells) for slot, cells in slots.items()}
        # Typed entries may repeat each other, so from here on "slot" means one that is not typed in.
        self.slots = {slot: cells for slot, cells in slots.items() if not puzzle.is_typed(cells)}
        if not puzzle.repeats:
            for slot in sorted(slots, key=lambda slot: slot in self.slots):
                if len(words[slot]) == 1:  # every fill has this word here, and so nowhere else
                    for other in self.slots.keys() - {slot}:
                        words[other] -= words[slot]
        self.has_no_fill = not all(words.values())
        self.slot_bit = {slot: bit for bit, slot in enumerate(self.slots)}  # one more bit is for "no slot"
        self.word_bit = {slot: {word: bit for bit, word in enumerate(words[slot])} for slot in self.slots}
        self.slots_through = defaultdict(list)
        for slot, cells in self.slots.items():
            for index, cell in enumerate(cells):
                self.slots_through[cell].append((slot, index))
        self.by_letter = cache(self.answers_by_letter)
        self.false_when = lru_cache(maxsize=1 << 15)(self.falsifying_answers)

    def statement(self, variable: int) -> list[str]:
        return self.statements.get(variable, "false").split()

    def all_answers(self, question: Question) -> int:
        if question == NOTHING:
            return 1
        kind, name = question
        count = len(self.word_bit[name]) if kind == "slot" else len(self.slots) + 1
        return (1 << count) - 1

    def among(self, slot: str, words: Iterable[str]) -> int:
        bits = self.word_bit[slot]
        return sum(1 << bits[word] for word in set(words) if word in bits)

    def answers_by_letter(self, slot: str, index: int) -> dict[str, int]:
        """The slot's words, by the letter that they have at this index."""
        words = defaultdict(list)
        for word in self.word_bit[slot]:
            words[word[index]].append(word)
        return {letter: self.among(slot, words[letter]) for letter in words}

    def answers(self, statement: list[str]) -> list[tuple[Question, int]]:
        """Each question whose answer settles the statement, with just those answers that make it true."""
        match statement:
            case ["slot", slot, word] if slot in self.slots and not self.puzzle.repeats:
                bit = self.word_bit[slot].get(word)
                in_slot = 0 if bit is None else 1 << bit
                return [(("slot", slot), in_slot), (("word", word), 1 << self.slot_bit[slot])]
            case ["slot", slot, *words] if slot in self.slots:
                return [(("slot", slot), self.among(slot, words))]
            case ["placed", word, slot] if slot in self.slots and not self.puzzle.repeats:
                return [(("word", word), (2 << self.slot_bit[slot]) - 1)]
            case ["true" | "false" as truth]:
                return [(NOTHING, int(truth == "true"))]
            case ["cell", cell, *letters] if cell in self.puzzle.typed:
                return [(NOTHING, int(self.puzzle.typed[cell] in letters))]
            case ["cell", cell, *letters]:
                return [
                    (
                        ("slot", slot),
                        sum(self.by_letter(slot, index).get(letter, 0) for letter in set(letters)),
                    )
                    for slot, index in self.slots_through[cell]
                ]
        return []

    def falsifying_answers(self, literal: bytes) -> list[tuple[Question, int]]:
        """Each question whose answer settles the literal, with just those answers that make it false."""
        number = int(literal)
        if number < 0:
            return self.answers(self.statement(-number))
        making_true = self.answers(self.statement(number))
        return [(question, self.all_answers(question) ^ answers) for question, answers in making_true]

    def holds_by_cases(self, clause: list[bytes]) -> bool:
        left: dict[Question, int] = {}  # the answers that make every literal so far false
        for literal in clause:
            for question, answers in self.false_when(literal):
                if question in left:
                    answers &= left[question]
                if not answers:
                    return True
                left[question] = answers
        return False

    def holds_by_inspection(self, clause: list[int]) -> bool:
        # Two cells cannot both hold one letter, and also differ.
        match sorted(self.statement(-literal) for literal in clause if literal < 0):
            case [["cell", one, letter], ["cell", other, same], ["differ", first, second]]:
                return letter == same and {one, other} == {first, second}
        # Two slots of one length differ in some place, if no word may repeat.
        asserted = (self.statement(literal) for literal in clause if literal > 0)
        pairs = {tuple(statement[1:]) for statement in asserted if statement[:1] == ["differ"]}
        near = {slot for pair in pairs for cell in pair for slot, _ in self.slots_through[cell]}
        return not self.puzzle.repeats and any(
            all(a == b or (a, b) in pairs for a, b in zip(one, other, strict=True))
            for one, other in combinations((self.slots[slot] for slot in self.slots if slot in near), 2)
            if len(one) == len(other)
        )

    def holds(self, clause: list[bytes]) -> bool:
        """The literals are as the file has them."""
        return (
            self.has_no_fill or self.holds_by_cases(clause) or self.holds_by_inspection([*map(int, clause)])
        )


def uncovered(folder: Path) -> list[str]:
    optimum = "optimum" in json.loads((folder / "manifest.json").read_bytes())
    return Puzzle(folder).uncovered() + (["an optimum"] if optimum else [])


def first_fault(folder: Path, map_file: Path) -> str | None:
    """For a problem that is covered: None if every fill satisfies every clause."""
    with map_file.open(encoding="utf-8") as lines:
        statements = {int(number): rest for number, _, rest in (line.partition(" ") for line in lines)}
    auditor = Auditor(Puzzle(folder), statements)
    with (folder / "problem.cnf").open("rb") as lines:
        if not re.fullmatch(rb"p cnf [0-9]+ [0-9]+\n", lines.readline()):
            return "line 1 of problem.cnf is not a DIMACS header"
        for number, line in enumerate(lines, 2):
            if not CLAUSE.fullmatch(line):
                return f"line {number} of problem.cnf is not one clause"
            if not auditor.holds(line.split()[:-1]):
                return f"line {number} of problem.cnf is not shown to hold in every fill"
    return None


def main(folder: Path) -> int:
    if rules := uncovered(folder):
        print(f"not covered: {', '.join(rules)}")
        return 3
    fault = first_fault(folder, folder / "map.txt")
    print(f"not confirmed: {fault}" if fault else "confirmed: every fill would satisfy every clause")
    return 1 if fault else 0


if __name__ == "__main__":
    gc.disable()  # it would spend a quarter of the time looking for cycles, and there are none
    try:
        sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent))
    except UNREADABLE as error:
        sys.exit(f"not confirmed: the folder cannot be read: {error!r}")
