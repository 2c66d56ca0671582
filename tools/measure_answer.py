"""Measures `xwsat answer` on minis whose clues a language model wrote, beside a fill that ignores the clues.

    python tools/measure_answer.py FOLDER --llm-url URL --llm-model NAME [--guess]

The minis are kept in FOLDER, and only those that are missing there are made.
"""

from collections.abc import Callable
from pathlib import Path

import click

from xwsat.cli.llm import service_options
from xwsat.clues.answer import Accuracy, accuracy, answer, unsolved
from xwsat.clues.service import Service
from xwsat.clues.writer import write_clues
from xwsat.formats import read_puzzle, write_puzzle
from xwsat.formats.grid_text import parse_grid
from xwsat.formats.word_list import read_words
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList
from xwsat.search.settings import Settings
from xwsat.tasks.fill import fill
from xwsat.tasks.result import Result

PATTERNS = (
    "#.... ..... ..... ..... ....#",
    "##... #.... ..... ....# ...##",
    "#...# ..... ..... ..... #...#",
    "##... ..... ..... ..... ...##",
)
SOLVING = Settings(jobs=1)  # with seed 0, which made no mini


def _filled(number: int, common: WordList, earlier: list[Puzzle]) -> Puzzle:
    used = frozenset(mini.grid.typed(slot) or "" for mini in earlier for slot in mini.grid.slots)
    grid = parse_grid(PATTERNS[number % len(PATTERNS)].replace(" ", "\n"))
    result = fill(Problem(grid, common, Requirements(banned=used)), Settings(jobs=1, seed=number))
    return Puzzle(result.fills[0].grid)


def _common(words: WordList) -> WordList:
    """All with one score: by their own, the minis would be alike, and like the fill that ignores clues."""
    return WordList.of([word for size in (3, 4, 5) for word, score in words.items(size) if score >= 50])


def _minis(count: int, folder: Path, words: WordList, service: Service | None) -> list[Puzzle]:
    minis: list[Puzzle] = []
    common = _common(words)
    for number in range(1, count + 1):
        path = folder / f"{number:03}.ipuz"
        if not path.exists():
            if not service:
                raise click.UsageError(f"{path} is missing, and there is no service to write its clues")
            # No WordNet clue stands in: `answer` reads the same definitions.
            clued = write_clues(_filled(number, common, minis), words, service, fallback=False)
            if clued.error:
                raise click.ClickException(str(clued.error))
            write_puzzle(clued.puzzle, path)
        minis.append(read_puzzle(path))
    return minis


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--count", type=click.IntRange(1), default=20, help="How many minis.")
@click.option("--guess", is_flag=True, help="Also measure with the service's guesses.")
@service_options
def main(folder: Path, count: int, guess: bool, service: Service | None) -> None:
    if guess and not service:
        raise click.UsageError("--guess needs a service")
    folder.mkdir(parents=True, exist_ok=True)
    words = read_words()
    minis = _minis(count, folder, words, service)
    entries = sum(len(mini.grid.slots) for mini in minis)
    click.echo(f"{sum(len(mini.clues) for mini in minis)} of {entries} entries have a clue")

    def measure(name: str, solve: Callable[[Problem, Puzzle], Result]) -> None:
        results = [solve(Problem(unsolved(mini.grid), words), mini) for mini in minis]
        each = [
            accuracy(result.fills[0].grid, mini.grid) for result, mini in zip(results, minis, strict=True)
        ]
        total = Accuracy(*map(sum, zip(*each, strict=True)))
        click.echo(
            f"{name}: {total.right_letters / total.letters:.1%} of {total.letters} letters, "
            f"{total.right_words / total.words:.1%} of {total.words} words, "
            f"{sum(one.right_letters == one.letters for one in each)} of {count} minis"
        )

    measure("no clues", lambda problem, _: fill(problem, SOLVING))
    measure("embeddings", lambda problem, mini: answer(problem, mini.clues, SOLVING).result)
    if guess:
        measure(
            "with guesses", lambda problem, mini: answer(problem, mini.clues, SOLVING, service=service).result
        )


if __name__ == "__main__":
    main()
