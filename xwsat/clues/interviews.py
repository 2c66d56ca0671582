"""What a language model is asked, and how its replies are read.

Each chat opens with a worked example, without which small models do not keep to the form.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from xwsat.clues.chat import Messages
from xwsat.clues.enumeration import without_enumeration
from xwsat.clues.leaks import gives_away
from xwsat.errors import InputError
from xwsat.puzzle.language import PLAIN, Folding
from xwsat.puzzle.letters import fold

MAX_CLUE = 200

# For each difficulty: the instruction, and clues for VIOLIN, MELTED and ICE CAPS.
DIFFICULTIES = {
    "easy": (
        "Make the clues easy: plain definitions.",
        ("Instrument played with a bow", "Turned from solid to liquid", "Frozen covers of the poles"),
    ),
    "medium": (
        "Make the clues moderately hard: exact, but not the most obvious definition.",
        ("Stradivari creation", "Like the cheese in a fondue", "Shrinking polar features"),
    ),
    "hard": (
        "Make the clues hard but fair: use misdirection and wordplay.",
        ("It's held up by a chin", "Lost its shape in the heat", "Cold headgear for a planet?"),
    ),
}
_EXAMPLE_ANSWERS = ("VIOLIN", "MELTED", "ICE CAPS")
_BULLET = r"(?:[-*•]\s+)?"


def _chat(
    instructions: str, example: Sequence[str], model_reply: Sequence[str], asked: Sequence[str]
) -> Messages:
    turns = [("user", example), ("assistant", model_reply), ("user", asked)]
    return [
        {"role": "system", "content": instructions},
        *({"role": role, "content": "\n".join(lines)} for role, lines in turns),
    ]


@dataclass(frozen=True)
class ClueWriting:
    """A question is an answer, in capitals, with its spaces and hyphens."""

    difficulty: str = "easy"
    topic: str = ""
    theme: tuple[str, ...] = ()
    activity = "writing clues"

    def __post_init__(self) -> None:
        if self.difficulty not in DIFFICULTIES:
            raise InputError(f"unknown difficulty {self.difficulty!r}: choose from {', '.join(DIFFICULTIES)}")

    def messages(self, questions: Sequence[str], again: bool) -> Messages:
        manner, clues = DIFFICULTIES[self.difficulty]
        parts = [
            "You write crossword clues. For each answer, reply with one line: the answer, a colon, and a "
            "short clue. A clue never contains its answer or a form of it.",
            manner,
            self.topic and f"The puzzle's topic is: {self.topic}. Allude to it where an answer allows.",
            self.theme and f"Its theme answers, whose clues should echo each other: {', '.join(self.theme)}.",
        ]
        example = [f"{answer}: {clue}" for answer, clue in zip(_EXAMPLE_ANSWERS, clues, strict=True)]
        asked = ["Again, without using the answer in the clue:", *questions] if again else questions
        return _chat(" ".join(str(part) for part in parts if part), _EXAMPLE_ANSWERS, example, asked)

    def read(self, questions: Sequence[str], lines: list[str]) -> dict[str, str]:
        asked = {_label(question): question for question in questions}
        found: dict[str, str] = {}
        for line in lines:
            match = re.fullmatch(rf"{_BULLET}(?:\d+[.)]\s+)?(.+?)(?::|\s[-–—]\s)(.+)", line.replace("**", ""))
            if match and (answer := asked.get(_label(without_enumeration(match[1])))):
                clue = without_enumeration(match[2].strip())
                clue = re.sub(r"(?<=\w{5})\.$", "", clue)  # a sentence's stop, but not an abbreviation's
                if re.search(r"[^\W_]", clue) and len(clue) <= MAX_CLUE and not gives_away(clue, answer):
                    found.setdefault(answer, clue[0].upper() + clue[1:])
        return found


def _label(text: str) -> str:
    return "".join(filter(str.isalnum, text.upper()))


@dataclass(frozen=True)
class Guessing:
    """A question is a clue and its length. A reply is the folded guesses, with spaces between."""

    folding: Folding = PLAIN
    activity = "guessing answers"

    @staticmethod
    def question(clue: str, length: int) -> str:
        return f"{' '.join(clue.split())} ({length} letters)"

    def messages(self, questions: Sequence[str], again: bool) -> Messages:
        instructions = (
            "You solve crossword clues. For each clue, reply with one line: its number and three "
            "different answers, likeliest first."
        )
        example = [
            "1. Instrument played with a bow (5 letters)",
            "2. Turned from solid to liquid (6 letters)",
            "3. Large (3 letters)",
        ]
        reply = ["1. CELLO, VIOLA, REBEC", "2. MELTED, THAWED, HEATED", "3. BIG, FAT, MAX"]
        return _chat(instructions, example, reply, [f"{n}. {each}" for n, each in enumerate(questions, 1)])

    def read(self, questions: Sequence[str], lines: list[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for line in lines:
            match = re.fullmatch(rf"{_BULLET}(\d{{1,4}})[.):]\s*(.+)", line.replace("**", ""))
            if match and 1 <= int(match[1]) <= len(questions):
                written = re.split("[,;/]", re.sub(r"\(.*?\)", "", match[2]))
                guesses = dict.fromkeys(word for each in written if (word := fold(each, self.folding)))
                if guesses:
                    found.setdefault(questions[int(match[1]) - 1], " ".join(guesses))
        return found
