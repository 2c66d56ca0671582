import shutil
import tempfile
from pathlib import Path

import cdclkit.native  # noqa: F401  (forked workers inherit it, and are spared the import)

from xwsat.tasks.prove import checkers, parts

# dratify is a dependency, and judges every proof here. Where drat-trim is installed, it must agree.
JUDGES = ["dratify", *(["drat-trim"] if shutil.which("drat-trim") else [])]


def accepts(judge, cnf, proof, size):
    """What `check` does once it has the CNF, in this process, with parts of `size` lemmas."""
    with tempfile.TemporaryDirectory() as folder:
        checkers.store(cnf, stored := Path(folder, "clauses.npz"))
        pieces = parts.cut(proof, cnf.variables, size, Path(folder))
        return all(checkers.objection(judge, stored, part) is None for part in pieces)
