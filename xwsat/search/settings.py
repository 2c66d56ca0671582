"""How to search. No setting changes which fills exist."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from xwsat.encode.recipe import Recipe, default_recipe, load_recipe
from xwsat.errors import InputError

BACKENDS = ("auto", "sat", "cpsat", "reference")
MODES = ("words", "letters", "generate")


@dataclass(frozen=True, kw_only=True)
class Settings:
    backend: str = "auto"
    encoding: str | None = None  # a recipe's name or file
    solver: str | None = None  # a PySAT solver's name, or the path of a binary
    shortlist: bool | None = None  # None: on, unless a named recipe leaves it off
    split: bool | None = None  # likewise
    jobs: int | None = None  # None: every core
    seed: int = 0
    mode: str = "words"  # how the reference backend searches
    trace: Callable[[str], None] | None = None  # told of each of its placements and retreats
    checkpoint: str | None = None  # a file that holds the cubes still to do
    scheduler: str | None = None  # the address of a Dask scheduler

    def __post_init__(self) -> None:
        if self.backend not in BACKENDS:
            raise InputError(f"unknown backend {self.backend!r}: choose from {', '.join(BACKENDS)}")
        if self.mode not in MODES:
            raise InputError(f"unknown mode {self.mode!r}: choose from {', '.join(MODES)}")
        if self.backend != "reference" and (self.trace or self.mode != "words"):
            raise InputError("--mode and --trace belong to --backend reference")
        if self.backend == "reference" and (
            self.checkpoint or self.scheduler or self.encoding or self.solver
        ):
            raise InputError("--backend reference takes no --encoding, --solver, --checkpoint or --scheduler")
        if self.jobs is not None and self.jobs < 1:
            raise InputError("jobs must be 1 or more")
        if self.seed < 0:
            raise InputError("a seed is 0 or more")

    @cached_property
    def recipe(self) -> Recipe:
        """The recipe to run, with these settings' overrides."""
        if self.encoding is None:
            recipe = replace(default_recipe(self.backend), shortlist=True, split=True)
        else:
            recipe = load_recipe(self.encoding)
            if self.backend not in ("auto", recipe.backend):
                raise InputError(f"the recipe {recipe.name} is for --backend {recipe.backend}")
        if self.solver not in (None, recipe.solver):
            recipe = replace(recipe, solver=self.solver, options={})
        return replace(
            recipe,
            shortlist=recipe.shortlist if self.shortlist is None else self.shortlist,
            split=recipe.split if self.split is None else self.split,
        )

    @property
    def cores(self) -> int:
        if self.jobs:
            return self.jobs
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
