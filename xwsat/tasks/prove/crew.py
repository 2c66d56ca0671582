"""Shares out jobs that do not depend on each other."""

from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

from xwsat.process import Crew, Job
from xwsat.watch import Watch


class Heard(NamedTuple):
    job: int  # its index
    item: Any


def share_out(
    jobs: Sequence[Job], cores: int, watch: Watch, setup: Job = tuple
) -> Generator[list[Heard], None, None]:
    """What the jobs yield in each moment, which may be nothing, until they end or the watch expires.

    Each worker begins with `setup`, which yields nothing.
    """
    waiting = list(enumerate(jobs))[::-1]
    with Crew(watch) as crew:
        running = {crew.start(setup): -1 for _ in range(min(cores, len(jobs)))}
        while running and not watch.expired:
            heard = []
            for worker, ended, item in crew.poll():
                if not ended:
                    heard.append(Heard(running[worker], item))
                elif waiting:
                    running[worker], job = waiting.pop()
                    worker.give(job)
                else:
                    del running[worker]
            yield heard
