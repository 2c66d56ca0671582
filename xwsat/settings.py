"""How to search. No setting changes which fills exist."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from xwsat import values
from xwsat.encode.recipe import Recipe, default_recipe, load_recipe
from xwsat.errors import InputError
from xwsat.solvers.abilities import BATCH

BACKENDS = ("auto", "sat", "cpsat", "reference")
MODES = ("words", "letters", "generate")
MAX_JOBS = 1024


def _text_or_path(value: Any, name: str) -> str:
    return values.text(os.fspath(value) if isinstance(value, os.PathLike) else value, name)


@dataclass(frozen=True, kw_only=True)
class Settings:
    backend: str = "auto"
    encoding: str | None = None  # a recipe's name or file
    solver: str | None = None  # a PySAT solver's name, or the path of a binary
    shortlist: bool | None = None  # None: on, unless a named recipe leaves it off
    split: bool | None = None  # likewise
    presolve: bool | None = None  # likewise
    jobs: int | None = None  # None: every core
    seed: int = 0
    mode: str = "words"  # how the reference backend searches
    trace: Callable[[str], None] | None = None  # told of each of its placements and retreats
    checkpoint: str | None = None  # a file that holds the cubes still to do
    scheduler: str | None = None  # the address of a Dask scheduler

    def __post_init__(self) -> None:
        values.choice(self.backend, "backend", BACKENDS)
        values.choice(self.mode, "mode", MODES)
        values.settle(self, seed=values.whole(self.seed, "a seed", 0))
        checks: dict[str, Callable[[Any, str], object]] = {
            **dict.fromkeys(("encoding", "solver", "checkpoint", "scheduler"), _text_or_path),
            **dict.fromkeys(("shortlist", "split", "presolve"), values.flag),
            "jobs": partial(values.whole, least=1, most=MAX_JOBS),
            "trace": values.function,
        }
        for name, check in checks.items():
            given = getattr(self, name)
            if given is not None:
                values.settle(self, **{name: check(given, name)})
        if self.backend != "reference" and (self.trace or self.mode != "words"):
            raise InputError("--mode and --trace belong to --backend reference")
        if self.backend == "reference" and (
            self.checkpoint or self.scheduler or self.encoding or self.solver
        ):
            raise InputError("--backend reference takes no --encoding, --solver, --checkpoint or --scheduler")

    @cached_property
    def recipe(self) -> Recipe:
        """The recipe to run, with these settings' overrides."""
        if self.encoding is None:
            recipe = replace(default_recipe(self.backend), shortlist=True, split=True, presolve=True)
        else:
            recipe = load_for_backend(self.encoding, self.backend)
        if self.solver not in (None, recipe.solver):
            recipe = replace(recipe, solver=self.solver, options={})
        return replace(
            recipe,
            shortlist=recipe.shortlist if self.shortlist is None else self.shortlist,
            split=recipe.split if self.split is None else self.split,
            presolve=recipe.presolve if self.presolve is None else self.presolve,
        )

    @property
    def automatic(self) -> bool:
        """Whether no backend, recipe or solver was asked for, so that any method may do the work."""
        return self.backend == "auto" and not (self.encoding or self.solver)

    @property
    def neighbourhood_recipe(self) -> Recipe:
        """The recipe for shortlists: the user's choice, or else one that loads fast."""
        return self.recipe if self.encoding or self.solver or self.backend == "cpsat" else BATCH

    @cached_property
    def lattice_recipe(self) -> Recipe:
        """The recipe for a whole model with many uncrossed variables, where `lattice` is far faster."""
        if self.encoding or self.backend == "cpsat":
            return self.recipe
        return replace(self, encoding="lattice").recipe

    @property
    def shares_cubes(self) -> bool:
        """Whether the complete method's work is stored or sent away."""
        return bool(self.checkpoint or self.scheduler)

    @property
    def local(self) -> "Settings":
        """These settings for a search within a worker, which stores nothing and sends nothing away."""
        return replace(self, checkpoint=None, scheduler=None)

    @property
    def cores(self) -> int:
        if self.jobs:
            return self.jobs
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def load_for_backend(encoding: str, backend: str) -> Recipe:
    """The recipe of this name or file, which is refused if it is for another backend."""
    recipe = load_recipe(encoding)
    if backend not in ("auto", recipe.backend):
        raise InputError(f"the recipe {recipe.name} is for --backend {recipe.backend}")
    return recipe


def reseeded(settings: Settings, random: "np.random.Generator") -> Settings:
    """So that a second try at a problem is not the first one again."""
    return replace(settings, seed=int(random.integers(2**31)))
