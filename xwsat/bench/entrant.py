"""Who takes part in a comparison. This file has xwsat's own entrants; peers.py has the others."""

import hashlib
import json
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path

import tomli_w

from xwsat import files
from xwsat.bench.instance import GRID, PROBLEM, Instance
from xwsat.bench.job import PYTHON, WORDS, Execution, Job, Limits, program_digest
from xwsat.bench.record import VERDICTS, fits
from xwsat.encode.recipe import KINDS, recipe_names
from xwsat.settings import Settings
from xwsat.solvers.abilities import PYSAT, abilities, find_binary

TASKS = ("fill", "count", "best")
_RECIPE = "recipe.toml"


@dataclass(frozen=True)
class Claim:
    """What a program said, before anything is checked."""

    status: str  # filled, unfillable, unknown, refused or error
    rows: list[str] | None = None
    count: int | None = None
    note: str = ""
    stats: dict[str, float] = field(default_factory=dict)
    decided_by: str | None = None
    objective: float | None = None
    bound: float | None = None
    optimal: bool = False

    @classmethod
    def of_json(cls, ran: Execution) -> "Claim | None":
        """From what `xwsat --json` prints, if that is the output."""
        try:
            keys = json.loads(ran.stdout)
        except (ValueError, RecursionError):
            return None
        if not isinstance(keys, dict) or keys.get("status") not in (*VERDICTS, "unknown"):
            return None
        keys["rows"] = keys.get("grid")
        said = {each.name: (keys[each.name], each.type) for each in fields(cls) if each.name in keys}
        if not all(fits(*each) for each in said.values()):
            return None
        return cls(**{name: value for name, (value, _) in said.items()})

    @classmethod
    def counted(cls, count: int) -> "Claim":
        return cls("filled" if count else "unfillable", count=count)

    @classmethod
    def failure(cls, ran: Execution, status: str = "error") -> "Claim":
        last = (ran.stderr.strip() or ran.stdout.strip() or "no output").splitlines()[-1]
        return cls(status, note=f"exit code {ran.code}: {last[:300]}")


class Entrant(ABC):
    name: str
    cores = 1
    seeded = False  # if not, it runs once whatever the seeds
    mode: str | None = None  # if it is the reference backtracker

    @abstractmethod
    def identity(self) -> str:
        """Changes whenever its stored results should no longer be used."""

    def refusal(self, instance: Instance, task: str) -> str | None:
        """Why it cannot be given this task. Whatever it answered would be about another problem."""
        return None

    @abstractmethod
    def job(self, instance: Instance, task: str, seed: int, limits: Limits) -> Job: ...

    @abstractmethod
    def claim(self, instance: Instance, task: str, ran: Execution) -> Claim: ...


class Xwsat(Entrant):
    """The `xwsat` command itself, with these settings.

    With a `baseline` it does not optimise: it gives its first fill from the words of that score and up.
    """

    def __init__(self, settings: Settings, name: str | None = None, baseline: float | None = None) -> None:
        self._baseline, self._recipe_alone = baseline, settings.encoding is not None
        self._files: dict[str, bytes] = {}
        self._binary = ""
        self.cores, self.seeded = settings.cores, settings.backend != "reference"
        self.mode = None if self.seeded else settings.mode
        self.name = name or _label(settings) + ("" if baseline is None else f" baseline={baseline:g}")
        if self.seeded:
            recipe = settings.recipe
            abilities(recipe)
            if recipe.backend == "sat" and recipe.solver not in PYSAT:
                self._binary = str(Path(find_binary(recipe.solver)).absolute())
                settings = replace(settings, solver=settings.solver and self._binary)
            if settings.encoding not in (None, *recipe_names()):
                recipe = replace(recipe, solver=self._binary or recipe.solver)
                keys = recipe.contents()
                for kind in KINDS:
                    if plugin := recipe.plugin(kind):
                        recipe.module(kind)  # refuses a broken one before any run
                        # An entry point's code goes along unused, so that an edit changes the identity.
                        self._files[file := f"{kind}-plugin.py"] = plugin.code()
                        keys[kind] = keys[kind] if plugin.source is None else file
                self._files[_RECIPE] = tomli_w.dumps(keys).encode()
                settings = replace(settings, encoding=_RECIPE)
        self._options = [f"--backend={settings.backend}", f"--jobs={self.cores}", *_flags(settings)]
        for option in ("encoding", "solver"):
            if value := getattr(settings, option):
                self._options.append(f"--{option}={value}")
        if self.mode:
            self._options.append(f"--mode={self.mode}")

    def identity(self) -> str:
        binary = self._binary and program_digest(self._binary)
        return repr((self._options, self._baseline, self._files, binary, code_digest()))

    def refusal(self, instance: Instance, task: str) -> str | None:
        return None if self._baseline is None or task == "best" else "a baseline is for the task best"

    def job(self, instance: Instance, task: str, seed: int, limits: Limits) -> Job:
        inputs = [PROBLEM] if PROBLEM in instance.files else [GRID, WORDS]
        verb, options = "count" if task == "count" else "fill", [*self._options, f"--seed={seed}", "--json"]
        # Avoiding dupes takes more solver calls. Where it is a rule, the flag would change the problem.
        if self._recipe_alone and not instance.problem.requirements.no_dupes:
            options.append("--allow-dupes")
        if self._baseline is not None:
            options.append(f"--min-score={max(self._baseline, instance.problem.requirements.min_score)}")
        elif task == "best":
            # The interrupt comes first, but the search may share out its time by the limit.
            options += [
                f"--best-by={instance.best_by}",
                *[f"--timeout={limits.timeout}"] * (limits.clock == "wall"),
            ]
        command = [PYTHON, "-m", "xwsat", verb, *inputs, *options]
        return Job(command, instance.files | self._files, warm=inputs[-1])

    def claim(self, instance: Instance, task: str, ran: Execution) -> Claim:
        if not (ran.code in (0, 3, 20, 130) and (claim := Claim.of_json(ran))):
            return Claim.failure(ran, "refused" if ran.code == 2 else "error")
        if self._baseline is not None and claim.status == "unfillable":
            return Claim("unknown", note=f"no fill from a score of {self._baseline:g}", stats=claim.stats)
        return claim


def _flags(settings: Settings) -> list[str]:
    chosen = {"shortlist": settings.shortlist, "split": settings.split}
    return [f"--{'' if on else 'no-'}{flag}" for flag, on in chosen.items() if on is not None]


def _label(settings: Settings) -> str:
    if settings.backend == "reference":
        return f"reference-{settings.mode}"
    if settings.encoding:
        name = settings.recipe.name
    else:
        name = "auto" if settings.backend == "auto" else f"auto-{settings.backend}"
    solver = f"+{Path(settings.solver).name}" if settings.solver else ""
    jobs = [f"jobs={settings.cores}"] if settings.cores > 1 else []
    return " ".join([name + solver, *(flag[2:] for flag in _flags(settings)), *jobs])


@cache
def code_digest() -> str:
    """Whoever edits an encoding and races it again must not be shown the old times."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    sources = (path for path in package.rglob("*.py") if path.parent != package / "bench")
    for path in sorted([*sources, *files.shipped("encodings").glob("*.toml")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()
