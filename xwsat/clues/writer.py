"""Give a filled grid its clues."""

from dataclasses import dataclass, replace
from typing import Literal

from xwsat.clues.interviews import ClueWriting
from xwsat.clues.offline import spelling, suggestions
from xwsat.clues.service import Replies, Service, ServiceError, ask
from xwsat.errors import InputError
from xwsat.puzzle.letters import enumeration, fold
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.wordlist import WordList
from xwsat.watch import Watch

Source = Literal["kept", "service", "offline"]


@dataclass(frozen=True, kw_only=True)
class Clued:
    puzzle: Puzzle
    sources: dict[str, Source]  # by slot id, for each entry that has a clue
    error: ServiceError | None = None
    finished: bool = True  # neither that error nor the time limit cut the work short

    @property
    def missing(self) -> list[str]:
        return [slot.id for slot in self.puzzle.grid.slots if slot.id not in self.sources]


def write_clues(
    puzzle: Puzzle,
    words: WordList | None = None,
    service: Service | None = None,
    watch: Watch | None = None,
    *,
    difficulty: str = "easy",
    topic: str = "",
    enumerations: bool = True,
    fallback: bool = True,
) -> Clued:
    """The puzzle with a clue for each entry that had none and can be given one.

    `words` tells where the spaces in a phrase go. With `fallback`, an entry for which the service writes no
    usable clue gets an offline one; an entry that the service never reached does not, so that it is asked for
    next time.
    """
    watch, grid = watch or Watch(), puzzle.grid
    entries = {slot.id: word for slot in grid.slots if (word := grid.typed(slot))}
    if unfilled := [slot for slot in grid.slots if slot.id not in entries]:
        raise InputError(f"{unfilled[0].name} has an empty cell: fill the grid before writing its clues")
    clues = {slot_id: clue for slot_id, clue in puzzle.clues.items() if clue.strip()}
    sources: dict[str, Source] = dict.fromkeys(clues, "kept")
    written = {slot_id: _written(word, words) for slot_id, word in entries.items()}
    wanted = [slot_id for slot_id in entries if slot_id not in clues]

    replies = Replies(finished=True)
    if service:
        theme = tuple(written[slot_id] for slot_id in entries if slot_id in puzzle.theme_slots)
        questions = [written[slot_id] for slot_id in wanted]
        replies = ask(service, ClueWriting(difficulty, topic, theme), questions, watch)
    offline = replies.finished and (fallback or not service)
    used: set[str] = set()
    for slot_id in wanted:
        if clue := replies.found.get(written[slot_id]):
            sources[slot_id] = "service"
        elif offline and (options := suggestions(entries[slot_id])):
            clue = next((each for each in options if each not in used), options[0])
            sources[slot_id] = "offline"
        else:
            continue
        used.add(clue)
        lengths = enumeration(written[slot_id], entries[slot_id])
        clues[slot_id] = f"{clue} {lengths}" if enumerations else clue
    return Clued(
        puzzle=replace(puzzle, clues=clues), sources=sources, error=replies.error, finished=replies.finished
    )


def _written(word: str, words: WordList | None) -> str:
    """The entry in capitals, with the spaces that its list shows or, failing that, WordNet."""
    listed = words.spelling(word) if words else word
    # A list that writes ICECREAM may only have left its spaces out.
    written = (spelling(word) if listed == word else listed).upper()
    return written if fold(written, word) == word else word
