"""Write a whole problem as a formula, for any solver."""

import gzip
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from xwsat import __version__, files
from xwsat.compiler import compile_problem
from xwsat.compiler import objective as objectives
from xwsat.compiler.compilation import Compilation
from xwsat.encode.dimacs import Sink, comment_text, write_dimacs, write_wcnf
from xwsat.encode.formula import Formula
from xwsat.encode.recipe import Recipe, default_recipe, self_contained
from xwsat.encode.soft import soft_literals
from xwsat.errors import InputError
from xwsat.puzzle.objective import Objective
from xwsat.puzzle.problem import Problem
from xwsat.tasks.formulas.header import EXTENSIONS, Header, Letter, format_of, gzipped

Sizes = dict[str, int]
_BACKENDS = {"cnf": "sat", "wcnf": "sat", "pbtxt": "cpsat", "pb": "cpsat"}


def recipe_for(path: files.PathLike, recipe: Recipe | None, optimising: bool) -> Recipe:
    """The recipe that will be written to `path`. Refuses what the format cannot hold."""
    if (kind := format_of(path)) is None:
        raise InputError(f"{path}: a formula's name ends in one of {', '.join(EXTENSIONS)}, and perhaps .gz")
    if kind == "cnf" and optimising:
        raise InputError(f"{path}: CNF cannot hold an objective; write a .wcnf or .pbtxt file")
    if kind == "wcnf" and not optimising:
        raise InputError(f"{path}: WCNF needs an objective: give --best, --best-by or --near")
    recipe = recipe or default_recipe(_BACKENDS[kind])
    if recipe.backend != _BACKENDS[kind]:
        suitable = ".pbtxt or .pb" if recipe.backend == "cpsat" else ".cnf or .wcnf"
        raise InputError(f"{path}: the recipe {recipe.name} is written to a {suitable} file")
    return self_contained(recipe)


def write_formula(
    problem: Problem,
    path: files.PathLike,
    recipe: Recipe | None = None,
    objective: Objective | None = None,
    command: str = "",
) -> Sizes:
    """Writes the format that the extension names, and returns the formula's size."""
    recipe = recipe_for(path, recipe, objective is not None)
    compilation = compile_problem(problem)
    parts = ("tables", "unique", "at_most_one", "cardinality")
    notes = {
        "version": __version__,
        "command": command,
        "recipe": " ".join([recipe.name, *(f"{part}={getattr(recipe, part)}" for part in parts)]),
    }
    if objective:
        objectives.state(compilation, objective)
        notes["objective"] = objective.by
    write = _write_cnf if recipe.backend == "sat" else _write_cpsat
    with _opened(path) as file:
        return write(compilation, recipe, notes, file, format_of(path) in ("wcnf", "pb"))


@contextmanager
def _opened(path: files.PathLike) -> Iterator[Sink]:
    with files.replacing(path) as file:
        if gzipped(path):
            # With no name or time in it, the same formula is the same bytes. Higher levels gain little here.
            with gzip.GzipFile("", "wb", 2, file, mtime=0) as packed:
                yield packed
        else:
            yield file


def _letters(compilation: Compilation, spell: Callable[[int], dict[int, list[int]]]) -> list[Letter]:
    alphabet = compilation.words.alphabet
    return [
        Letter(position, {alphabet[value]: tuple(numbers) for value, numbers in spell(variable).items()})
        for position, variables in compilation.letters.items()
        for variable in variables
    ]


def _trimmed(compilation: Compilation) -> Problem:
    """The problem, less the words of lengths that no entry can have."""
    problem, slots = compilation.problem, [*compilation.slots, *compilation.crossing]
    lengths = {part.words.rows.shape[1] for slot in slots for part in slot.parts}
    lengths.update(len(given.word) for given in compilation.given)
    kept = {length: words for length, words in problem.words.by_length.items() if length in lengths}
    return replace(problem, words=replace(problem.words, by_length=kept))


def _write_cnf(
    compilation: Compilation, recipe: Recipe, notes: dict[str, str], file: Sink, weighted: bool
) -> Sizes:
    domains = compilation.model.domains()
    formula = Formula(compilation.model, domains, recipe)
    cnf, soft = formula.cnf, soft_literals(formula)
    letters = _letters(
        compilation,
        lambda each: dict(zip(domains[each].tolist(), formula.spelling(each).tolist(), strict=True)),
    )
    header = Header("sat", cnf.variables, letters, _trimmed(compilation)).lines(notes)
    if weighted:
        write_wcnf(cnf, soft, file, header)
    else:
        write_dimacs(cnf, file, header)
    return {"variables": cnf.variables, "clauses": cnf.clauses + len(soft)}


def _write_cpsat(
    compilation: Compilation, recipe: Recipe, notes: dict[str, str], file: Sink, binary: bool
) -> Sizes:
    from xwsat.encode.cpsat.program import Program  # ortools takes over a second to import

    model, domains = compilation.model, compilation.model.domains()
    program = Program(model, domains, recipe)
    if model.objective:
        program.cp.maximize(sum(map(program.weight, model.objective)))
    proto = program.cp.proto
    letters = _letters(
        compilation,
        lambda each: {value: [program.integer(each).index, value] for value in domains[each].tolist()},
    )
    header = Header("cpsat", len(proto.variables), letters, _trimmed(compilation)).lines(notes)
    if binary:
        proto.name = "\n".join(header).encode(errors="backslashreplace").decode()
    else:
        file.write(comment_text(header, "#"))
    with TemporaryDirectory() as folder:  # OR-Tools writes only to a path, and picks the format by it
        draft = Path(folder, "model.pb" if binary else "model.txt")
        if not program.cp.export_to_file(str(draft)):
            raise InputError(f"cannot write the model in {folder}")
        with draft.open("rb") as written:
            shutil.copyfileobj(written, file)
    return {"variables": len(proto.variables), "clauses": len(proto.constraints)}
