"""Where jobs run: on this machine, or on a Dask cluster."""

import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from xwsat.bench.job import Execution, Job, Limits, execute
from xwsat.errors import InputError, SolverError
from xwsat.search.settings import Settings

CONNECT_SECONDS = 10


class Pool(NamedTuple):
    submit: Callable[[Job, Limits], Future[Execution]]
    cores: int


@contextmanager
def local_pool(jobs: int | None) -> Iterator[Pool]:
    cores, stop = Settings(jobs=jobs).cores, threading.Event()
    with ThreadPoolExecutor(cores) as threads:
        try:
            yield Pool(lambda job, limits: threads.submit(execute, job, limits, stop.is_set), cores)
        finally:
            stop.set()


@contextmanager
def cluster_pool(address: str, jobs: int | None) -> Iterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'xwsat[cluster]'") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise InputError(f"the Dask scheduler at {address} has no workers")
        # Cancelling a task does not stop it, so each one watches this.
        name, executor = f"xwsat-compare-{uuid.uuid4()}", client.get_executor(pure=False)
        try:
            yield Pool(lambda job, limits: executor.submit(_remote, job, limits, name), jobs or threads)
        except dask.KilledWorker as error:
            raise SolverError(f"the cluster lost a run: {error}") from None
        finally:
            with suppress(OSError):
                dask.Event(name, client).set()


def _remote(job: Job, limits: Limits, stop: str) -> Execution:
    import distributed

    dask: Any = distributed
    return execute(job, limits, dask.Event(stop, dask.get_client()).is_set)
