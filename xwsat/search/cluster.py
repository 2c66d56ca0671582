"""Sends cubes to the workers of a Dask cluster.

Dask cannot stop a native call, so each of its threads runs the cubes in a child process, which is killed
when the search ends. A cube stays in the frontier until its result comes back, so a worker that dies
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
from xwsat.search import tuning
from xwsat.search.portfolio import take_turn
from xwsat.search.schedule import CUBES
from xwsat.search.split.frontier import Frontier
from xwsat.search.strategy import Event, Job, Turn

WORKER = -1  # the cluster's number among the workers
CONNECT_SECONDS = 10.0
MOST_LOSSES = 10  # of turns whose workers kept dying

# On a Dask worker: for each thread, the search that it last served and its child.
_children: dict[int, tuple[str, Worker]] = {}


class Cluster:
    def __init__(self, address: str, job: Job, seconds: float) -> None:
        self.client = connect(address, seconds)
        self._search = uuid.uuid4().hex
        # The result of a task, unlike scattered data, is made again if its worker dies.
        self._job = self.client.submit(bytes, pickle.dumps(job), key=f"xwsat-model-{self._search}")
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
            turn = Turn(CUBES, tuning.CLUSTER_TURN, frontier.lend(takers))
            future = self.client.submit(_take, __version__, self._search, self._job, turn, pure=False)
            self._turns[future] = turn

    def collect(self, frontier: Frontier) -> Iterator[tuple[int, Turn, list[Event]]]:
        from distributed import KilledWorker

        for future in [future for future in self._turns if future.done()]:
            turn = self._turns.pop(future)
            try:
                step = future.result()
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
                yield WORKER, turn, step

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


def _take(version: str, search: str, job: bytes, turn: Turn) -> list[Event]:
    if version != __version__:
        raise SolverError(f"a worker of the cluster has xwsat {__version__}, not {version}")
    served, child = _children.get(thread := threading.get_ident(), ("", None))
    if child and served == search:
        child.give(partial(take_turn, None, 0, turn))
    else:
        if child:
            child.kill()
        child = Worker(partial(take_turn, pickle.loads(job), 0, turn))
        _children[thread] = search, child
    step: list[Event] = child.receive()[1]
    child.receive()
    return step


def _end(search: str) -> None:
    for thread, (served, child) in list(_children.items()):
        if served == search:
            del _children[thread]
            child.kill()
