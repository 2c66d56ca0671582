"""A recipe: which encoding each kind of constraint gets, and which solver takes the result."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Recipe:
    name: str = "words"
    backend: str = "sat"
    tables: str = "words"  # a module of encode/tables
    unique: str = "lazy"  # a module of encode/unique
    solver: str = "cadical195"
    options: Mapping[str, int | float | bool] = field(default_factory=dict)
    # Whether the search may hand over less than the whole problem when this recipe is named.
    shortlist: bool = False
    split: bool = False


def default_recipe(backend: str) -> Recipe:
    if backend == "cpsat":
        return Recipe(name="cpsat", backend="cpsat", tables="allowed", solver="cpsat")
    return Recipe()


def load_recipe(name_or_path: str) -> Recipe:
    return default_recipe(name_or_path)
