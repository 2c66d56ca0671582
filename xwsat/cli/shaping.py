"""The options that say what grid to design: its size or start, its style and its limits."""

from dataclasses import dataclass

from click import Choice, IntRange

from xwsat.cli.bundle import bundle
from xwsat.cli.headings import Heading
from xwsat.cli.inputs import Inputs
from xwsat.cli.lexicon import Lexicon
from xwsat.cli.progress import note
from xwsat.errors import InputError
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.start import Start, grid_of
from xwsat.puzzle.style import FREEFORM, STYLES, SYMMETRIES, Style

_USUAL_STYLE = Style.name
_USUAL_SIDE = 15
_SIDES = {"barred": 12, "romanian": 13}


@dataclass(frozen=True)
class Shaping:
    """None stands for an option that is not given."""

    size: str | None = None
    start: str | None = None
    block: str | None = None
    style: str | None = None
    symmetry: str | None = None
    down: bool | None = None
    shortest: int | None = None
    max_words: int | None = None
    max_blocks: int | None = None
    allow_clumps: bool = False

    @property
    def min_length(self) -> int:
        return self.shortest or Style(self.style or _USUAL_STYLE).min_length

    def start_puzzle(self, lexicon: Lexicon) -> Puzzle:
        """The partial grid of --from, or else an open one."""
        if self.start is None:
            side = _SIDES.get(self.style or _USUAL_STYLE, _USUAL_SIDE)
            return Puzzle(grid_of(side if self.size is None else self.size))
        puzzle = Inputs(grid=self.start, named=lexicon, block=self.block).puzzle
        self._check_size(puzzle.grid)
        entries = Start(puzzle.grid, self.min_length).entries
        if entries:
            note(f"kept as entries: {', '.join(entries.values())}")
        return puzzle

    def _check_size(self, grid: Grid) -> None:
        if self.size is None:
            return
        sized = grid_of(self.size)
        if (sized.height, sized.width) != (grid.height, grid.width):
            raise InputError(f"{self.start} is {grid.height}x{grid.width}, and --size says {self.size}")

    def style_for(self, grid: Grid) -> Style:
        """A grid with bars is barred, unless --style says otherwise."""
        name = self.style or ("barred" if Start(grid).bars else _USUAL_STYLE)
        return Style(
            name=name,
            symmetry=self.symmetry or Style(name).symmetry,
            min_length=self.min_length,
            max_words=self.max_words,
            max_blocks=self.max_blocks,
            allow_clumps=self.allow_clumps,
            down=self.down,
        )

    @property
    def adaptations(self) -> list[str]:
        """What the user left open, and so may be changed to suit the theme."""
        given = {"symmetry": self.symmetry, "down": self.down, "size": self.size or self.start}
        return [name for name, value in given.items() if value is None]


_option = Heading.GRID.option
SHAPING_OPTIONS = (
    _option("--size", metavar="N|RxC", help="The side, or rows and columns.  [15; barred: 12; romanian: 13]"),
    _option("--from", "start", metavar="GRID", help="A partial grid, whose entries and blocks stay."),
    _option("--block", metavar="CHAR", help="A grid file's character for a block: . in Across Lite text."),
    _option("--style", type=Choice((*STYLES, FREEFORM), False), help="[default: american]"),
    _option("--symmetry", type=Choice(SYMMETRIES, False), help="[default: half-turn; romanian: none]"),
    _option("--down/--no-down", default=None, help="Whether theme entries may run down."),
    _option("--min-length", "shortest", type=IntRange(2), metavar="N", help="The shortest entry."),
    _option(
        "--max-words", type=IntRange(0), metavar="N", help="The most entries.  [15x15: 78; themeless: 72]"
    ),
    _option("--max-blocks", type=IntRange(0), metavar="N", help="The most blocks."),
    _option("--allow-clumps", is_flag=True, help="Let four blocks make a square."),
)

shaping_options = bundle("shaping", Shaping, *SHAPING_OPTIONS)
