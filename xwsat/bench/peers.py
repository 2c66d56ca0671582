"""Other people's fillers, each set to solve the same problem as xwsat from the same words."""

import re
import shlex
import shutil
from pathlib import Path

from xwsat import files
from xwsat.bench.entrant import Entrant, EntrantClaim
from xwsat.bench.install import Install, code_digest
from xwsat.bench.instance import GRID, PROBLEM, Instance, text_of
from xwsat.bench.invocation import WORDS, Execution, Invocation, Limits, program_digest
from xwsat.encode.csp.minizinc import GECODE_INCLUDES
from xwsat.errors import InputError, SolverError
from xwsat.formats.grid_text import grid_rows
from xwsat.puzzle.grid import Position
from xwsat.tasks.formulas.answers import read_claim
from xwsat.tasks.formulas.decode import spelt_grid
from xwsat.tasks.formulas.export import encode_problem
from xwsat.tasks.formulas.header import FormulaHeader, read_header


class Outsider(Entrant):
    counts = False
    parallel = False  # it can be told to use several cores

    def __init__(self, program: str, name: str | None = None) -> None:
        if not (found := shutil.which(program)):
            raise InputError(f"the program {program} is not on the PATH, or cannot be run")
        self.program = program if Path(program).name == program else str(Path(found).absolute())
        self.name = name or Path(program).name

    def identity(self) -> str:
        return f"{type(self).__name__} {self.cores} {program_digest(self.program)}"

    def refusal(self, instance: Instance, task: str) -> str | None:
        if task == "count" and not self.counts:
            return "it does not count fills"
        return instance.oddity and f"it cannot be told of {instance.oddity}"


class Ingrid(Outsider):
    def invocation(self, instance: Instance, task: str, seed: int, limits: Limits) -> Invocation:
        grid = instance.problem.grid
        # It takes the width to be one less than it is, and so drops the words that span a wide grid.
        rows = [row + "#" * (grid.width > grid.height) for row in grid_rows(grid)]
        command = [self.program, GRID, "--wordlist", WORDS, "--min-score", "0"]
        return Invocation(command, {GRID: text_of(rows), WORDS: instance.word_lines("whole")})

    def claim(self, instance: Instance, task: str, ran: Execution) -> EntrantClaim:
        if ran.code == 0:
            return EntrantClaim(
                "filled", [row[: instance.problem.grid.width] for row in ran.stdout.upper().split()]
            )
        if ran.stderr.strip() == "Error: Unfillable grid":
            return EntrantClaim("unfillable")
        return EntrantClaim.failure(ran)


class Orca(Outsider):
    counts = True
    parallel = True

    def refusal(self, instance: Instance, task: str) -> str | None:
        if any(len(slot.cells) == 2 for slot in instance.problem.grid.slots):
            return "it ignores slots of two letters"
        return super().refusal(instance, task)

    def invocation(self, instance: Instance, task: str, seed: int, limits: Limits) -> Invocation:
        grid = instance.problem.grid
        command = [self.program, "fill", GRID, WORDS, "-n", "0" if task == "count" else "1"]
        command += ["-j", str(self.cores), "--disallow-shared-substring", "0", "--progress-interval", "0"]
        words = instance.word_lines("whole") + text_of([f"{word};50" for word in instance.given])
        return Invocation(
            command, {GRID: text_of([f"{grid.height} {grid.width}", *grid_rows(grid)]), WORDS: words}
        )

    def claim(self, instance: Instance, task: str, ran: Execution) -> EntrantClaim:
        total = re.search(r"^Search exhausted\. Total solutions: (\d+)$", ran.stderr, re.MULTILINE)
        shown = re.search(r"^--- Solution 1 ---\n((?:.+\n)+)", ran.stdout, re.MULTILINE)
        if ran.code == 0 and task != "count" and shown:
            return EntrantClaim("filled", shown[1].split())
        return EntrantClaim.counted(int(total[1])) if ran.code == 0 and total else EntrantClaim.failure(ran)


class Xfill(Outsider):
    parallel = True

    def __init__(self, _: str, name: str | None = None) -> None:
        super().__init__("xfill_cli", name or "xfill")

    def invocation(self, instance: Instance, task: str, seed: int, limits: Limits) -> Invocation:
        # It wants a typed entry in its list; and one that is listed twice it could use twice.
        listed = instance.word_lines("whole")
        unlisted = [word for word in instance.given if f"\n{word};".encode() not in b"\n" + listed]
        words = listed + text_of([f"{word};50" for word in unlisted])
        command = [self.program, GRID, WORDS, "0", str(self.cores)]  # the lowest score, and its threads
        return Invocation(command, {GRID: text_of(grid_rows(instance.problem.grid)), WORDS: words})

    def claim(self, instance: Instance, task: str, ran: Execution) -> EntrantClaim:
        answer, statistics, _ = ran.stdout.partition("\nnodes=")
        if ran.code or not statistics:
            return EntrantClaim.failure(ran)
        if answer.strip() == "No solution found.":
            return EntrantClaim("unfillable")
        return EntrantClaim("filled", answer.split())


class Qxw(Outsider):
    """Its batch mode reads a deck: a line for each slot, which names its cells."""

    def invocation(self, instance: Instance, task: str, seed: int, limits: Limits) -> Invocation:
        grid, deck = instance.problem.grid, []
        for slot in grid.slots:
            pattern = "".join(grid[at].letters or "." for at in slot.cells)
            names = " ".join(f"r{row}c{column}" for row, column in slot.cells)
            deck.append(f"{names} ={pattern}" if pattern.strip(".") else names)
        words = instance.word_lines("bare") + text_of(instance.given)
        command = [self.program, "-b", "-d", "words.txt", "deck.qxd"]
        return Invocation(command, {"deck.qxd": text_of(deck), "words.txt": words})

    def claim(self, instance: Instance, task: str, ran: Execution) -> EntrantClaim:
        grid = instance.problem.grid
        if ran.code == 4:
            return EntrantClaim("unfillable")
        entries = re.findall(r"^W\d+ ([A-Z]+)$", ran.stdout, re.MULTILINE)
        if ran.code or list(map(len, entries)) != [len(slot.cells) for slot in grid.slots]:
            return EntrantClaim.failure(ran)
        letters: dict[Position, str] = {}
        for slot, word in zip(grid.slots, entries, strict=True):
            letters.update(zip(slot.cells, word, strict=True))
        return EntrantClaim("filled", grid_rows(grid.with_letters(letters)))


class Gecode(Outsider):
    """MiniZinc runs it on the model that `encode` writes, so it can be told any problem."""

    def __init__(self, _: str, name: str | None = None) -> None:
        super().__init__("minizinc", name or "gecode")
        self._headers: dict[Instance, FormulaHeader] = {}

    def identity(self) -> str:
        return f"{super().identity()} {program_digest('fzn-gecode')} {code_digest(Install())}"

    def refusal(self, instance: Instance, task: str) -> str | None:
        return "it does not count fills" if task == "count" else None

    def invocation(self, instance: Instance, task: str, seed: int, limits: Limits) -> Invocation:
        with files.scratch_folder("compare") as folder:
            path = folder / "model.mzn"
            encode_problem(instance.problem, path, by=instance.best_by if task == "best" else None)
            self._headers[instance] = read_header(path)
            options = ["--solver", "gecode", "-I", "."]
            if task == "best":  # or else an interrupted search would have printed no fill
                options.append("--all-solutions")
            return Invocation(
                [self.program, *options, path.name], {path.name: path.read_bytes(), **GECODE_INCLUDES}
            )

    def claim(self, instance: Instance, task: str, ran: Execution) -> EntrantClaim:
        header = self._headers[instance]
        if ran.code and not ran.interrupted:
            return EntrantClaim.failure(ran)
        try:
            said = read_claim(ran.stdout.encode(), header, "its output")
            if not said.satisfiable:
                return EntrantClaim("unknown" if said.satisfiable is None else "unfillable")
            rows = grid_rows(spelt_grid(header, said, "its output is no fill"))
        except (InputError, SolverError) as error:
            return EntrantClaim("error", note=str(error))
        return EntrantClaim("filled", rows, optimal="=" * 10 in ran.stdout.splitlines())


class CommandPeer(Outsider):
    """Any program, by a template of its command line. No shell reads it."""

    counts = True
    _PLACE = re.compile(r"\{([a-z_]+)\}")
    _PLACES = ("grid", "words", "problem", "task", "seed", "timeout", "best_by", "here")

    def __init__(self, template: str, folder: Path, name: str | None = None) -> None:
        try:
            parts = [part.replace("{here}", str(folder.absolute())) for part in shlex.split(template)]
        except ValueError as error:
            raise InputError(f"the command {template!r}: {error}") from None
        self._places = set(self._PLACE.findall(template))
        if unknown := self._places - set(self._PLACES):
            raise InputError(f"a command has no {{{min(unknown)}}}: choose from {', '.join(self._PLACES)}")
        if not ("problem" in self._places or {"grid", "words"} <= self._places):
            raise InputError(f"the command {template!r} needs {{grid}} and {{words}}, or {{problem}}")
        if "problem" in self._places and self._places & {"grid", "words"}:
            raise InputError(f"the command {template!r} has {{problem}}, which holds the grid and the words")
        super().__init__(str(folder.absolute() / parts[0]) if "/" in parts[0] else parts[0], name)
        self._arguments, self.seeded = parts[1:], "seed" in self._places

    def identity(self) -> str:
        scripts = [
            program_digest(each) for each in self._arguments if each.startswith("/") and Path(each).is_file()
        ]
        return repr((super().identity(), self._arguments, scripts))

    def refusal(self, instance: Instance, task: str) -> str | None:
        return None if "problem" in self._places else super().refusal(instance, task)

    def invocation(self, instance: Instance, task: str, seed: int, limits: Limits) -> Invocation:
        values = {"grid": GRID, "words": WORDS, "problem": PROBLEM, "task": task, "best_by": instance.best_by}
        values |= {"seed": str(seed), "timeout": f"{limits.timeout:g}"}
        arguments = [
            self._PLACE.sub(lambda place: values.get(place[1], place[0]), each) for each in self._arguments
        ]
        inputs = instance.problem_files() if "problem" in self._places else instance.plain_files()
        return Invocation([self.program, *arguments], inputs)

    def claim(self, instance: Instance, task: str, ran: Execution) -> EntrantClaim:
        lines = [line.strip() for line in ran.stdout.splitlines() if line.strip()]
        if claim := EntrantClaim.of_json(ran):
            lacks_count = task == "count" and claim.status == "filled" and claim.count is None
            return EntrantClaim("error", note="its JSON has no count") if lacks_count else claim
        if ran.code == 20:
            return EntrantClaim("unfillable")
        if ran.code == 3:
            return EntrantClaim("unknown", note="it gave up")
        if ran.code not in ((0, 30, 130) if task == "best" else (0,)) or not lines:
            return EntrantClaim.failure(ran, "refused" if ran.code == 2 else "error")
        if task != "count":
            return EntrantClaim(
                "filled", lines[-instance.problem.frame.grid.height :], optimal=ran.code == 30
            )
        if re.fullmatch(r"[0-9]{1,1000}", lines[-1]):
            return EntrantClaim.counted(int(lines[-1]))
        return EntrantClaim("error", note=f"its last line is not a count: {lines[-1][:300]}")


PEERS: dict[str, type[Outsider]] = {
    "ingrid_core": Ingrid,
    "orca": Orca,
    "xfill": Xfill,
    "qxw": Qxw,
    "gecode": Gecode,
}
