"""Sends cubes to the workers of a Dask cluster.

Dask cannot stop a native call, so each of its threads runs the cubes in a child process, which is killed
when the search ends. A cube stays in the frontier until its report comes back, so a worker that dies
changes no count.
"""

import pickle
import threading
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from xwsat import __version__
from xwsat.errors import InputError, SolverError
from xwsat.process import Worker
from xwsat.search.frontier import Frontier
from xwsat.search.searcher import Searcher, take_turn
from xwsat.search.turn import Report, Turn

CONNECT_SECONDS = 10.0
TURN = 0.5  # long enough to hide Dask's overhead
MOST_LOSSES = 10  # of turns whose workers kept dying

# On a Dask worker: for each thread, the search that it last served and its child.
_children: dict[int, tuple[str, Worker]] = {}


class Cluster:
    def __init__(self, address: str, searcher: Searcher, seconds: float) -> None:
        self.client = connect(address, seconds)
        self._search = uuid.uuid4().hex
        # The result of a task, unlike scattered data, is made again if its worker dies.
        self._searcher = self.client.submit(bytes, pickle.dumps(searcher), key=f"xwsat-model-{self._search}")
        self._turns: dict[Any, Turn] = {}
        self._losses = 0

    @property
    def threads(self) -> int:
        if self.client.status != "running":
            raise SolverError("the connection to the Dask scheduler was lost")
        return sum(self.client.nthreads().values())

    def deal(self, frontier: Frontier) -> None:
        takers = self.threads + 1  # one waits, so that no thread does
        while len(self._turns) < takers and frontier.available:
            turn = Turn("cubes", TURN, frontier.lend(takers))
            future = self.client.submit(_take, __version__, self._search, self._searcher, turn, pure=False)
            self._turns[future] = turn

    def collect(self, frontier: Frontier) -> Iterator[tuple[Turn, Report]]:
        from distributed import KilledWorker

        for future in [future for future in self._turns if future.done()]:
            turn = self._turns.pop(future)
            try:
                report = future.result()
            except KilledWorker:
                self._losses += 1
                if self._losses > MOST_LOSSES:
                    raise SolverError("the cluster's workers keep dying") from None
                frontier.give_back(turn.cube)
            except (InputError, SolverError):
                raise
            except Exception as error:
                raise SolverError(f"the cluster failed: {error!r}") from None
            else:
                yield turn, report

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone, and the search's own outcome matters more
            self.client.cancel(list(self._turns))
            self.client.run(_end, self._search, on_error="ignore", callback_timeout=0.5)
        self.client.close(timeout=1)


def connect(address: str, seconds: float = CONNECT_SECONDS) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'xwsat[cluster]'") from None
    try:
        return Client(address, timeout=max(0.1, min(seconds, CONNECT_SECONDS)), set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None


def _take(version: str, search: str, searcher: bytes, turn: Turn) -> Report:
    if version != __version__:
        raise SolverError(f"a worker of the cluster has xwsat {__version__}, not {version}")
    served, child = _children.get(thread := threading.get_ident(), ("", None))
    if child and served == search:
        child.give(partial(take_turn, turn))
    else:
        if child:
            child.kill()
        child = Worker(partial(take_turn, turn, pickle.loads(searcher)))
        _children[thread] = search, child
    report: Report = child.receive()[1]
    child.receive()
    return report


def _end(search: str) -> None:
    for thread, (served, child) in list(_children.items()):
        if served == search:
            del _children[thread]
            child.kill()
